import type { Score } from '../../../schema/evaluation';
import type { ScoreData } from '../../evaluate/scores';
import { readScoreFacts, readSharedTraces } from '../../store/score-reads';
import { readSpans, type StoredTurn } from '../../store/turn-reads';
import type { ApiContext } from '../route';

export async function scoresOf({ db, texts }: ApiContext, { turn }: StoredTurn): Promise<Score[]> {
  const facts = await readScoreFacts(db, turn.id);
  if (!facts.length) return [];
  const [spans, shared, explanations] = await Promise.all([
    readSpans(db, turn.id),
    readSharedTraces(db, turn),
    texts.excerpts(
      facts.map(({ key }) => key),
      facts.flatMap(({ data }) => data.flatMap((score) => score.explanation ?? [])),
    ),
  ]);

  // A forwarded trace has our ids.
  const traces = new Set<string | undefined>([turn.id, ...turn.traceIds]);
  const [bySpan, byResponse] = [new Map<string | undefined, string>(), new Map<string | undefined, string>()];
  for (const span of spans) {
    bySpan.set(span.id, span.id);
    if (span.nativeSpanId) bySpan.set(span.nativeSpanId, span.id);
    if (span.kind === 'llm_call' && span.responseId) byResponse.set(span.responseId, span.id);
  }
  const main = spans.find((span) => span.parentId === null)?.id;
  /** A span of the turn's own trace that is no row of its tree stands for the whole turn. */
  function judged({ trace, span, response }: ScoreData): string | undefined {
    const named = byResponse.get(response) ?? (traces.has(trace) ? bySpan.get(span) : undefined);
    return named ?? (traces.has(trace) && !shared.includes(trace!) ? main : undefined);
  }

  // A score that names both a trace and a response is stored under each.
  const scores = new Map<string, Score>();
  for (const { id, time, data } of facts) {
    for (const score of data) {
      const spanId = judged(score);
      const { name, value = null, label = null, error = null } = score;
      const explanation = (score.explanation && explanations.get(score.explanation)) ?? null;
      if (spanId) scores.set(id + JSON.stringify(score), { spanId, name, value, label, explanation, error, time });
    }
  }
  return [...scores.values()];
}
