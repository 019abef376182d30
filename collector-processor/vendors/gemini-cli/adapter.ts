import type { Adapter } from '../adapter';

export const geminiCli: Adapter = {
  id: 'gemini-cli',
  label: 'Gemini CLI',
  notExported: {},
  owns: () => false,
  extract: () => ({ key: '' }),
  observe: () => [],
};
