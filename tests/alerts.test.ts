import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { prometheusText } from '../collector-processor/api/prometheus';
import { packagePath } from '../collector-processor/package';
import { select, type Database } from '../collector-processor/store/database';
import type { Collector } from './support/collector';
import { loadRecording, loadRecordings } from './support/recordings';
import { useTeam } from './support/team';

const team = useTeam();
const { rules } = parse(readFileSync(packagePath('provisioning/grafana/alerting/turntree.yaml'), 'utf8')).groups[0];
const ruleNamed = (name: string) => rules.find((rule) => rule.uid === `turntree-${name}`);
const VIEWS = ['turn_totals', 'agent_runs', 'span_usage'];
const HOUR = 3_600_000;

/** Runs a rule's query as the ClickHouse data source does at the time `now`. */
async function query(db: Database, rule, now: number, refId = 'A') {
  const { model, relativeTimeRange } = rule.data.find((each) => each.refId === refId);
  const to = Math.ceil(now / 1000);
  const from = `toDateTime(${to - relativeTimeRange.from})`;
  const sql = model.rawSql
    .replace(/\$__timeFilter\((\w+)\)/g, `$1 >= ${from} AND $1 <= toDateTime(${to})`)
    .replaceAll('$__fromTime', from);
  const { meta, data } = JSON.parse(await db.run(sql, {}, 'JSON'));
  // Grafana makes an alert of each row only if it has one number, and labels that are text and differ from other rows'.
  expect(meta.filter(({ type }) => !/^(LowCardinality\()?String/.test(type))).toEqual([
    { name: 'value', type: expect.stringMatching(/^(Nullable\()?(UInt64|Float64)/) },
  ]);
  expect(new Set(data.map((row) => JSON.stringify({ ...row, value: 0 }))).size).toBe(data.length);
  return data;
}

async function firing(db: Database, rule, now: number) {
  const rows = await query(db, rule, now);
  const { model } = rule.data.find((each) => each.refId === rule.condition);
  if (model.type === 'threshold') return rows.filter(({ value }) => value > model.conditions[0].evaluator.params[0]);
  const calls = await query(db, rule, now, 'B');
  const callsOf = (row) => calls.find((b) => b.vendor === row.vendor && b.subagent_type === row.subagent_type).value;
  return rows.filter((row) => new Function('$A', '$B', `return ${model.expression}`)(row.value, callsOf(row)));
}

async function ingest(name: string) {
  const [collector, db, recording] = [await team.start(), await team.connect(), loadRecording(name)];
  await collector.ingest(recording.requests);
  const turns = await collector.turnsOf(recording.sessionId);
  return { collector, db, recording, turns, end: Math.ceil(Math.max(...turns.map((turn) => turn.end))) };
}

const metricsAt = (collector: Collector, db: Database, now: number) =>
  prometheusText({ db, status: () => collector.get('status') }, now);

function promtool(args: string[], input?: string) {
  const { status, stdout, stderr, error } = spawnSync('promtool', args, { input, encoding: 'utf8' });
  expect({ status, problem: status === 0 ? '' : `${error ?? ''}${stdout}${stderr}` }).toEqual({
    status: 0,
    problem: '',
  });
}

test('the error query counts a failed command and a failed attempt, once, and only while they are recent', async () => {
  const { collector, db, recording, end } = await ingest('claude-code/04');
  const rule = ruleNamed('subagent-errors');
  const expected = [{ vendor: 'claude-code', subagent_type: 'general-purpose', value: 2 }];
  expect(await query(db, rule, end)).toEqual(expected);
  expect(await query(db, rule, end, 'B')).toEqual([{ ...expected[0], value: 6 }]);

  await collector.ingest(recording.requests);
  expect(await query(db, rule, end)).toEqual(expected);
  expect(await query(db, rule, end + HOUR)).toEqual([]);
  expect(await metricsAt(collector, db, end)).toContain(
    'turntree_recent_subagent_errors{vendor="claude-code",subagent_type="general-purpose"} 2\n',
  );
});

test('subagents that did well give no row, and spend is the cost of the hour', async () => {
  const { collector, db, recording, end } = await ingest('claude-code/03');
  for (const name of ['subagent-errors', 'runaway-cost', 'runaway-calls']) {
    expect(await query(db, ruleNamed(name), end)).toEqual([]);
  }
  const cost = recording.truth.sessions[0].costUsd;
  expect(await query(db, ruleNamed('spend'), end)).toEqual([{ value: expect.closeTo(cost, 6) }]);
  expect(await query(db, ruleNamed('user-spend'), end)).toEqual([
    { user: expect.any(String), value: expect.closeTo(cost, 6) },
  ]);
  expect(await query(db, ruleNamed('spend'), end + 2 * HOUR)).toEqual([]);
  const [, spend] = /^turntree_hourly_spend_usd\{vendor="claude-code".*\} (.*)$/m.exec(
    await metricsAt(collector, db, end),
  );
  expect(Number(spend)).toBeCloseTo(cost, 6);
});

test('a subagent is named while it runs, with a link to its drill-in, and no longer once it is abandoned', async () => {
  const { collector, db, turns, end } = await ingest('claude-code/11');
  const agent = turns[0].agents.find(({ role }) => role === 'subagent');
  const labels = { vendor: 'claude-code', subagent_type: agent.name, turn_id: turns[0].id, agent_id: agent.id };

  for (const [name, value] of [
    ['runaway-cost', agent.costUsd],
    ['runaway-calls', agent.llmCalls + agent.toolCalls],
  ]) {
    const rule = ruleNamed(name);
    expect(await query(db, rule, end)).toMatchObject([{ ...labels, value: expect.closeTo(value, 9) }]);
    expect(await query(db, rule, end + HOUR)).toEqual([]);
    expect(rule.annotations.drill_in.replace(/\{\{ \$labels\.(\w+) \}\}/g, (_, label) => labels[label])).toBe(
      `{{ externalURL }}a/turntree-agents-app/turn/${turns[0].id}/agent/${agent.id}`,
    );
  }
  const metrics = await metricsAt(collector, db, end);
  expect(metrics).toMatch(new RegExp(`^turntree_running_subagent_cost_usd.*agent_id="${agent.id}"`, 'm'));
  promtool(['check', 'metrics'], metrics);

  const scrape = await (await collector.fetch('/metrics')).text();
  expect(scrape).toContain('turntree_store_up 1\n');
  const used = readFileSync(packagePath('provisioning/prometheus/rules.yml'), 'utf8').match(/turntree_\w+/g);
  expect(used.filter((name) => !metrics.includes(`# TYPE ${name} `))).toEqual([
    'turntree_unread_records',
    'turntree_forward_up',
  ]);
});

test('on ordinary work no rule fires, and the views agree with each other and hold no text', async () => {
  const [collector, db] = [await team.start(), await team.connect()];
  const recordings = loadRecordings().filter(({ name }) => /\/0[347]/.test(name));
  await collector.ingest(
    recordings.flatMap((recording) => recording.requests),
    32,
  );
  const ends = await select<{ at: number }>(db, 'SELECT max(end) AS at FROM turns FINAL GROUP BY vendor');
  for (const { at } of ends) for (const rule of rules) expect(await firing(db, rule, at)).toEqual([]);

  const sums = 'sum(cost_usd), sum(errors), sum(tool_calls), sum(llm_calls), sum(input_tokens), sum(output_tokens)';
  const [ofTurns, ...others] = await Promise.all(VIEWS.map((view) => select(db, `SELECT ${sums} FROM ${view}`)));
  expect(others).toEqual([ofTurns, ofTurns]);

  const shown = (await Promise.all(VIEWS.map((view) => db.run(`SELECT * FROM ${view}`, {}, 'JSONEachRow')))).join();
  const texts = await select<{ text: string }>(db, "SELECT DISTINCT text FROM texts WHERE text LIKE '% %'");
  expect(texts.length).toBeGreaterThan(50);
  expect(texts.filter(({ text }) => shown.includes(JSON.stringify(text).slice(1, -1)))).toEqual([]);

  const documented = readFileSync(packagePath('docs/sql-views.md'), 'utf8');
  const columnsSql =
    'SELECT name FROM system.columns WHERE database = currentDatabase() AND table IN {views:Array(String)}';
  const columns = await select<{ name: string }>(db, columnsSql, { views: VIEWS });
  expect(columns.filter(({ name }) => !documented.includes(`\`${name}\``))).toEqual([]);
});

test('the Prometheus examples pass promtool, and fire past their limits', () => {
  promtool(['check', 'config', '--syntax-only', packagePath('provisioning/prometheus/prometheus.yml')]);
  promtool(['check', 'rules', packagePath('provisioning/prometheus/rules.yml')]);
  promtool(['test', 'rules', packagePath('tests/prometheus-rules.yml')]);
});
