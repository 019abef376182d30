import type { Adapter } from '../adapter';

export const cursor: Adapter = {
  id: 'cursor',
  label: 'Cursor',
  notExported: {},
  owns: () => false,
  extract: () => ({ key: '' }),
  observe: () => [],
};
