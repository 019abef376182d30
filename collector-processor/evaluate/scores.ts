// An evaluator names a span or a response, and knows nothing of sessions. So a score is stored under the trace or
// the response, whichever vendor's it is, and is joined to its span when someone reads the turn.
import type { JsonObject } from '../../schema/json';
import { entry } from '../record/collections';
import { MAX_LABEL_LENGTH } from '../record/limits';
import type { TelemetryRecord } from '../record/record';
import { cutText, type KeepText, type TextRef } from '../record/text';
import { asNumber, asObject, asString } from '../record/values';

const EVENT = 'gen_ai.evaluation.result';

export const SCORE_KEY_PREFIX = 'score:';
/** Some response ids are long, and differ only at their ends. */
export const SCORE_KEY_LENGTH = 64;

export interface ScoreData {
  trace?: string;
  span?: string;
  response?: string;
  name: string;
  value?: number;
  label?: string;
  explanation?: TextRef;
  error?: string;
}

function label(value: unknown): string | undefined {
  const text = asString(value);
  return text && cutText(text, MAX_LABEL_LENGTH);
}

function scoreOf(fields: JsonObject, { traceId, spanId }: TelemetryRecord, keep: KeepText): ScoreData {
  return {
    trace: traceId,
    span: spanId,
    response: asString(fields['gen_ai.response.id']),
    name: label(fields['gen_ai.evaluation.name']) ?? 'evaluation',
    value: asNumber(fields['gen_ai.evaluation.score.value']),
    label: label(fields['gen_ai.evaluation.score.label']),
    explanation: keep(asString(fields['gen_ai.evaluation.explanation'])),
    error: label(fields['error.type']),
  };
}

export function isScoreLog({ source, name, attributes }: TelemetryRecord): boolean {
  return source === 'log' && (name === EVENT || attributes['event.name'] === EVENT);
}

/** The scores in a log or among a span's events, under each key that they may be found by. */
export function readScores(record: TelemetryRecord, keep: KeepText): { key: string; fact: ScoreData[] }[] {
  const events = isScoreLog(record)
    ? [{ ...asObject(record.body), ...record.attributes }]
    : record.events?.filter((event) => event.name === EVENT).map((event) => event.attributes);
  if (!events?.length) return [];
  const byKey = new Map<string, ScoreData[]>();
  for (const score of events.map((fields) => scoreOf(fields, record, keep))) {
    for (const id of [score.response, score.trace]) {
      if (id)
        entry(byKey, SCORE_KEY_PREFIX + [...id].slice(-SCORE_KEY_LENGTH).join(''), (): ScoreData[] => []).push(score);
    }
  }
  return [...byKey].map(([key, fact]) => ({ key, fact }));
}
