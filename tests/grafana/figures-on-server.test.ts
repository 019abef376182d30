import { addRollups, totalTokens } from '../../schema/rollup';
import { startClickHouseFront } from '../support/clickhouse-front';
import { startCollector } from '../support/collector';
import { RANGE } from '../support/data-source';
import { loadRecordings } from '../support/recordings';

let front;
let collector;
beforeAll(async () => {
  front = await startClickHouseFront();
  collector = await startCollector({ args: ['--clickhouse-url', front.url] });
});
afterAll(async () => {
  await collector?.stop();
  await front?.stop();
});

test("through the server's driver, each vendor's figures are those of its turns", async () => {
  await collector.ingest(loadRecordings().flatMap(({ name, requests }) => (/\/0[24]/.test(name) ? requests : [])));
  const { turns } = await collector.get('turns?limit=1000');
  const asked = 'metric=cost&metric=tokens&metric=llmCalls&metric=errors&metric=runs';
  const { rows } = await collector.get(`figures?${asked}&groupBy=vendor`);
  expect(new Set(rows.map((row) => row.keys[0]))).toEqual(new Set(turns.map((turn) => turn.vendor)));
  for (const { keys, values } of rows) {
    const { costUsd, tokens, llmCalls, errors } = turns.filter((turn) => turn.vendor === keys[0]).reduce(addRollups);
    const { runs } = await collector.get(`runs?vendor=${keys[0]}&limit=1000`);
    expect(values).toEqual({ cost: costUsd, tokens: totalTokens(tokens), llmCalls, errors, runs: runs.length });
  }

  const { series } = await collector.get(
    `series?metric=cost&groupBy=model&limit=1&step=0&from=${RANGE.from}&to=${RANGE.to}`,
  );
  const charted = series.flatMap(({ values }) => values.cost).reduce((a, b) => a + b);
  expect(charted).toBeCloseTo(turns.filter((turn) => turn.start >= RANGE.from).reduce(addRollups).costUsd, 8);
});
