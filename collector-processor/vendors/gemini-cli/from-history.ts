import type { Outcome } from '../../../schema/turn';
import type { TelemetryRecord } from '../../record/record';
import type { KeepText } from '../../record/text';
import { asNumber, asObject, asString } from '../../record/values';
import { readInput, readOutput, usageOf } from './formats';
import { MAIN, type Note } from './notes';

const OUTCOMES: readonly Outcome[] = ['ok', 'error', 'denied', 'interrupted', 'unknown'];

/** Reads the entries that `ChatReader` makes. Undefined for any other. */
export function notesOfHistory({ attributes: facts, body, time }: TelemetryRecord, keep: KeepText): Note[] | undefined {
  const text = (name: string): string | undefined => asString(facts[name]);
  const content = asObject(body) ?? {};
  const [id, agent = MAIN, transcriptPath] = [text('id'), text('agent'), text('path')];
  switch (facts.type) {
    case 'prompt':
      if (agent !== MAIN) return [{ is: 'agent', id: agent, start: time, task: keep(content.prompt), transcriptPath }];
      return [{ is: 'start', start: time, id, prompt: keep(content.prompt), transcriptPath }];
    case 'reply': {
      const call = {
        id,
        agent,
        start: asNumber(facts.start),
        end: time,
        model: text('model'),
        result: keep(content.result),
      };
      return [
        {
          is: 'completion',
          ...call,
          ...usageOf(asObject(facts.tokens) ?? {}),
          final: facts.final === true || undefined,
        },
      ];
    }
    case 'tool': {
      const name = text('name');
      const texts = { ...readInput(name, content.input, keep), ...readOutput(name, asString(content.result), keep) };
      const call = {
        id,
        agent,
        name,
        start: time,
        end: asNumber(facts.end),
        child: text('child'),
        agentType: text('agentType'),
      };
      return [
        { ...texts, ...call, is: 'tool', by: 'history', outcome: OUTCOMES.find((known) => known === facts.outcome) },
      ];
    }
    case 'failure':
      return [
        { is: 'failure', agent, end: time, error: keep(content.error) },
        { is: 'stop', end: time },
      ];
    case 'cancel':
      return [{ is: 'stop', end: time, outcome: 'interrupted' }];
    default:
      return undefined;
  }
}
