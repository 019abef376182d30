import type { Adapter } from '../adapter';

export const codex: Adapter = {
  id: 'codex',
  label: 'Codex',
  notExported: {},
  owns: () => false,
  extract: () => ({ key: '' }),
  observe: () => [],
};
