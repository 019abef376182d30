// A reader's feedback is a record of a source that only the API makes, stored under a key of the turn.
import type { Feedback, FeedbackRequest } from '../../schema/evaluation';
import { entry } from '../record/collections';
import { millisToNanos, type RecordContent } from '../record/record';
import type { Fact } from '../vendors/adapter';

/** The fact holds its note, so that text retention leaves feedback whole. */
export interface FeedbackData extends Required<FeedbackRequest> {
  agentId: string;
}

/** The key and the agent go under names that masking leaves alone. */
export function feedbackRecord(key: string, { agentId, ...said }: FeedbackData, time: number): RecordContent {
  const attributes = { session_id: key, agent_id: agentId, ...said };
  return { source: 'feedback', name: 'feedback', timeNs: millisToNanos(time), attributes };
}

export function readFeedback({ attributes }: RecordContent): { key: string; fact: FeedbackData } {
  const { session_id: key, agent_id: agentId, ...said } = attributes as Record<'session_id' | 'agent_id', string>;
  return { key, fact: { agentId, ...(said as Required<FeedbackRequest>) } };
}

export function isFeedback(fact: Fact): fact is Fact<FeedbackData> {
  return fact.source === 'feedback';
}

/** Each reader's latest feedback, by the id of the agent. `facts` are in order of time. */
export function latestFeedback(facts: readonly Fact<FeedbackData>[]): Map<string, Feedback[]> {
  const agents = new Map<string, Map<string, Feedback>>();
  for (const { time, data } of facts) {
    const { agentId, rating, note, reader } = data;
    const readers = entry(agents, agentId, () => new Map<string, Feedback>());
    if (rating) readers.set(reader, { rating, note, reader, time });
    else readers.delete(reader);
  }
  return new Map([...agents].flatMap(([id, readers]) => (readers.size ? [[id, [...readers.values()]]] : [])));
}
