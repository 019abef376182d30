import type { Adapter } from '../adapter';

export const opencode: Adapter = {
  id: 'opencode',
  label: 'OpenCode',
  notExported: {},
  owns: () => false,
  extract: () => ({ key: '' }),
  observe: () => [],
};
