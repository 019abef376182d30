import type { Adapter } from '../adapter';

export const genai: Adapter = {
  id: 'genai',
  label: 'GenAI',
  notExported: {},
  owns: () => false,
  extract: () => ({ key: '' }),
  observe: () => [],
};
