import type { Adapter } from '../adapter';
import { readEvent } from './events';
import type { OpenCodeFact } from './facts';
import { readHistoryEntry } from './history-entry';
import { readLog, readSpan } from './native';
import { observe } from './observe';

const MINIMAL = 'It was not sent. Run `turntree install opencode --capture full` to send texts.';
const NO_PLUGIN =
  'OpenCode reports usage through the plugin, once a call’s tools have ended. `turntree install opencode` adds it.';

export const opencode: Adapter<OpenCodeFact> = {
  id: 'opencode',
  label: 'OpenCode',
  notExported: {
    prompt: MINIMAL,
    reply: MINIMAL,
    toolInput: MINIMAL,
    toolResult: MINIMAL,
    llmCalls: NO_PLUGIN,
    tokens: NO_PLUGIN,
    cost: 'OpenCode gave no cost for this model, and the price catalogue has no estimate.',
  },
  owns({ source, name, resource, attributes }) {
    if (source === 'hook' || source === 'history') return name === 'opencode';
    return resource['service.name'] === 'opencode' && attributes['agent.turn.id'] === undefined;
  },
  extract(record, keep) {
    switch (record.source) {
      case 'hook':
        return readEvent(record.attributes, keep);
      case 'history':
        return readHistoryEntry(record, keep);
      case 'span':
        return readSpan(record, keep);
      case 'log':
        return readLog(record);
      default:
        return { key: '' };
    }
  },
  observe,
  resumeCommand: (sessionId) => ['opencode', '--session', sessionId],
};
