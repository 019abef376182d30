import type { Adapter } from '../adapter';

export const windsurf: Adapter = {
  id: 'windsurf',
  label: 'Windsurf',
  notExported: {},
  owns: () => false,
  extract: () => ({ key: '' }),
  observe: () => [],
};
