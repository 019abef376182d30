import fc from 'fast-check';
import { decode, recordRows, turnsOf, turnsOfBatches } from './support/assembled';
import { loadRecordings, type Request } from './support/recordings';
import { expectTruth } from './support/truth';

/** The same records, with every `size` of them in a request of their own. */
function rebatch(request: Request, size: number): Request[] {
  if (typeof request.body !== 'string' || !/traces|logs/.test(request.path)) return [request];
  const [resources, scopes, items] = request.path.includes('logs')
    ? ['resourceLogs', 'scopeLogs', 'logRecords']
    : ['resourceSpans', 'scopeSpans', 'spans'];
  return JSON.parse(request.body)[resources].flatMap((resource) =>
    resource[scopes].flatMap((scope) =>
      Array.from({ length: Math.ceil(scope[items].length / size) }, (_, i) => {
        const part = { ...scope, [items]: scope[items].slice(i * size, (i + 1) * size) };
        return { ...request, body: JSON.stringify({ [resources]: [{ ...resource, [scopes]: [part] }] }) };
      }),
    ),
  );
}

describe.each(loadRecordings())('$name', ({ requests, truth }) => {
  const batches = requests.map(decode);
  const turns = turnsOfBatches(batches);

  test('gives its true trees and sums, and no other session', () => {
    for (const session of truth.sessions)
      expectTruth(
        turns.filter((turn) => turn.sessionId === session.id),
        session,
      );
    expect(new Set(turns.map((turn) => turn.sessionId))).toEqual(new Set(truth.sessions.map((session) => session.id)));
  });

  test('has no record of an unknown shape', () => {
    expect(
      recordRows(batches)
        .filter((row) => row.problem)
        .map((row) => `${row.problem} ${row.name}`),
    ).toEqual([]);
  });

  test('gives the same result whatever the order, duplication and batching', () => {
    const property = fc.property(
      fc.integer({ min: 1, max: 40 }),
      fc.infiniteStream(fc.noBias(fc.nat())),
      (size, random) => {
        const parts = requests.flatMap((request) => rebatch(request, size));
        const sent = [...parts, ...parts.filter(() => random.next().value % 3 === 0)];
        const shuffled = sent.map((request) => ({ request, at: random.next().value })).sort((a, b) => a.at - b.at);
        expect(turnsOf(shuffled.map(({ request }) => request))).toEqual(turns);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 3, endOnFailure: true });
  });

  test('gives well-formed trees from any part of its requests', () => {
    const property = fc.property(fc.subarray(batches), (some) => {
      for (const turn of turnsOfBatches(some)) {
        const byId = new Map(turn.spans.map((span) => [span.id, span]));
        expect(byId.size).toBe(turn.spans.length);
        expect(turn.spans.filter((span) => !byId.has(span.parentId)).map((span) => span.role)).toEqual(['main']);
        expect(turn.agents.reduce((sum, agent) => sum + agent.toolCalls, 0)).toBe(turn.toolCalls);
        expect(turn.agents.reduce((sum, agent) => sum + (agent.tokens.output ?? 0), 0)).toBe(turn.tokens.output ?? 0);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 15 });
  });
});
