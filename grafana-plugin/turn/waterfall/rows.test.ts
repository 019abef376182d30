import fc from 'fast-check';
import { inTreeOrder } from '../../../schema/tree';
import { exampleScope, exampleSpan as span } from '../model/example-turn';
import { DEFAULT_VIEW, fromList } from '../state/view';
import { findIn } from './find';
import { reveal, stepThrough, visibleRows, withLogs } from './rows';

const failed = { outcome: 'error', status: 'error' };
const spans = [
  span('a0', null, 0),
  span('t1', 'a0', 10),
  span('a1', 't1', 11, { name: 'Explore' }),
  span('t2', 'a1', 12, { ...failed, name: 'Bash', input: '{"command":"echo \\"a.b\\""}' }),
  span('t3', 'a0', 20),
  span('a2', 't3', 21, { name: 'Plan', ...failed }),
  span('l1', 'a2', 22),
];
const scope = exampleScope(spans);
const idsOf = (rows) => rows.map((row) => row.id ?? row.span.id).join(' ');

test('a collapsed agent keeps its header and counts the errors below it', () => {
  const { rows } = visibleRows(scope, { ...DEFAULT_VIEW, agents: 'collapsed' });
  expect(idsOf(rows)).toBe('a0 t1 a1 t3 a2');
  expect(rows[2].folded).toEqual({ rows: 1, errors: 1, otherFailures: 0 });
});

test('a focus keeps only the chosen subtrees and counts the failures outside them', () => {
  const { rows, unfocused } = visibleRows(scope, { ...DEFAULT_VIEW, focus: 'Explore' });
  expect(idsOf(rows)).toBe('a1 t2');
  expect(unfocused).toEqual({ rows: 5, errors: 0, otherFailures: 1 });
  expect(visibleRows(scope, { ...DEFAULT_VIEW, focus: 'Absent' }).rows).toHaveLength(spans.length);
});

test('a drill-in holds only its subtree, and knows the agents above it', () => {
  const drillIn = exampleScope(spans, 'a1');
  expect(idsOf(drillIn.nodes)).toBe('a1 t2');
  expect(idsOf(drillIn.trail)).toBe('a0');
  expect(exampleScope(spans, 't1')).toBeUndefined();
});

test("log lines go among their agent's rows by time, and not under a collapsed agent", () => {
  const logs = [
    ['a0', 5],
    ['a1', 13],
    ['a0', 15],
    ['a2', 23],
    ['a0', 30],
  ].map(([agentId, time]) => ({ id: time, agentId, time }));
  const { rows } = visibleRows(scope, { ...DEFAULT_VIEW, toggled: 'a2' });
  expect(idsOf(withLogs(rows, logs))).toBe('a0 log-5 t1 a1 t2 log-13 log-15 t3 a2 log-30');
});

test('stepping wraps around in both directions', () => {
  const candidates = [scope.byId.get('t2'), scope.byId.get('a2')];
  const step = (from, by) => stepThrough(candidates, scope.byId.get(from), by).span.id;
  expect([step('', 1), step('t2', 1), step('a2', 1), step('t2', -1)]).toEqual(['t2', 'a2', 't2', 'a2']);
});

test.each(['"A.B"', 'bash echo', 'BASH'])('find takes %s literally, as the row shows it', (text) => {
  expect(idsOf(findIn(scope.nodes, text))).toBe('t2');
});

test('however rows are hidden, every error is shown or counted, and any span can be revealed', () => {
  const steps = fc.array(
    fc.record({ parent: fc.nat(), launches: fc.boolean(), fails: fc.boolean(), toggled: fc.boolean() }),
  );
  const property = fc.property(
    steps,
    fc.constantFrom('', 'x', 'x\ny'),
    fc.constantFrom('', 'collapsed'),
    (made, focus, agents) => {
      const all = [span('a', null, 0)];
      const owners = ['a'];
      made.forEach(({ parent, launches, fails }, i) => {
        all.push(span(`t${i}`, owners[parent % owners.length], i, fails ? failed : {}));
        if (launches) all.push(span(`a${i}`, `t${i}`, i, { name: 'xyz'[i % 3] }));
        if (launches) owners.push(`a${i}`);
      });
      const tree = exampleScope(inTreeOrder(all));
      const toggled = fromList(made.flatMap((step, i) => (step.toggled ? [`${'at'[i % 2]}${i}`] : [])));
      const view = { focus, agents, toggled };

      const { rows, unfocused } = visibleRows(tree, view);
      const errors = rows.reduce((sum, row) => sum + (row.folded?.errors ?? 0) + (row.node.span.status === 'error'), 0);
      expect(errors + unfocused.errors).toBe(made.filter((step) => step.fails).length);
      for (const { id } of all) {
        expect(visibleRows(tree, { ...view, ...reveal(tree, view, id) }).rows.some((row) => row.id === id)).toBe(true);
      }
    },
  );
  fc.assert(property, { seed: 1 });
});
