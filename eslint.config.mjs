import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** The collector's folders, lowest first. Each may import only those before it. */
const LAYERS = [
  'record',
  'redact',
  'vendors',
  'evaluate',
  'assemble',
  'store',
  'pipeline',
  'forward',
  'receive',
  'upkeep',
  'api',
  'client',
  'cli',
];
/** The agent's side runs without a database. */
const SERVER_ONLY = ['store', 'pipeline', 'forward', 'receive', 'upkeep', 'api'];

const forbidImports = (files, folders) => ({
  files,
  ignores: ['**/*.test.{ts,tsx}'],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          { regex: `^(\\.\\./)+(${folders.join('|')})/`, message: 'Imports run one way: see docs/architecture.md.' },
        ],
      },
    ],
  },
});

export default typescript.config(
  { ignores: ['**/dist/'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['**/*.test.{ts,tsx}', 'tests/**', 'bench/**'],
    languageOptions: { globals: { ...globals.jest, ...globals.browser } },
  },
  {
    files: ['grafana-plugin/**'],
    languageOptions: { globals: globals.browser },
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  forbidImports(['schema/**'], ['collector-processor', 'grafana-plugin']),
  forbidImports(['grafana-plugin/**'], ['collector-processor']),
  LAYERS.map((layer, i) =>
    forbidImports(
      [`collector-processor/${layer}/**`],
      ['grafana-plugin', ...LAYERS.slice(i + 1), ...(layer === 'client' ? SERVER_ONLY : [])],
    ),
  ),
);
