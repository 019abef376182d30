// GET /metrics. Figures of use are gauges over a window, not counters: a late record can lower a sum.
import { setTimeout as sleep } from 'node:timers/promises';
import { Counter, Gauge, Registry } from 'prom-client';
import type { StatusReply } from '../../schema/api';
import type { Forwarder } from '../forward/forwarder';
import { readAlertFigures, type AlertFigures } from '../store/alert-figures';
import type { ApiContext } from './route';

/** Under Prometheus's default time limit, so that a slow store does not hide the collector's own health. */
const FIGURES_WAIT_MS = 7000;

type Sample = readonly [labels: Record<string, string>, value: number | null];
/** A value that is not known gets no sample. Samples with the same labels are added. */
type AddGauge = (name: string, help: string, samples: number | Sample[]) => void;

function gaugesIn(registry: Registry): AddGauge {
  return (name, help, value) => {
    const samples: Sample[] = typeof value === 'number' ? [[{}, value]] : value;
    if (!samples.length) return;
    const labelNames = Object.keys(samples[0]![0]);
    const gauge = new Gauge({ name: `turntree_${name}`, help, labelNames, registers: [registry] });
    for (const [labels, amount] of samples) if (amount !== null) gauge.inc(labels, amount);
  };
}

function addHealth(gauge: AddGauge, status: StatusReply, readable: boolean): void {
  gauge('build_info', "The collector's version.", [[{ version: status.version }, 1]]);
  gauge('store_up', 'Whether the store can be read and written.', Number(readable && !status.storeError));
  gauge('pending_records', 'Acknowledged records that do not show yet.', status.pending);
  gauge('queue_bytes', "The size of this collector's queue on disk.", status.disk.queueBytes);
  gauge('store_bytes', 'The size of the store on disk.', status.disk.storeBytes);
  gauge('failed_sessions', 'Sessions that could not be assembled.', status.failedSessions.length);
  gauge(
    'unread_records',
    'Stored records of an unknown shape, or on which an adapter failed.',
    status.unread.map(({ vendor, problem, count }) => [{ vendor, problem }, count]),
  );
  gauge(
    'last_heard_timestamp_seconds',
    "When a vendor's latest record arrived.",
    Object.entries(status.lastHeard).map(([vendor, at]) => [{ vendor }, at / 1000]),
  );
}

function addFigures(gauge: AddGauge, { subagents, running, spend }: AlertFigures): void {
  const byType = (figure: 'errors' | 'calls'): Sample[] =>
    subagents.map((row) => [{ vendor: row.vendor, subagent_type: row.subagent_type }, row[figure]]);
  const byRun = (figure: 'cost' | 'calls'): Sample[] =>
    running.map(({ cost, calls, ...labels }) => [labels, { cost, calls }[figure]]);
  gauge('recent_subagent_errors', 'Tool and API errors of subagents in the last 10 minutes.', byType('errors'));
  gauge(
    'recent_subagent_calls',
    'Tool calls and model call attempts of subagents in the last 10 minutes.',
    byType('calls'),
  );
  gauge('running_subagent_cost_usd', 'The cost so far of a subagent that is running.', byRun('cost'));
  gauge('running_subagent_calls', 'The model and tool calls so far of a subagent that is running.', byRun('calls'));
  gauge(
    'hourly_spend_usd',
    'The known cost of the last hour.',
    spend.map(({ cost, ...labels }) => [labels, cost]),
  );
}

function addForwarding(registry: Registry, { backend, error }: Forwarder): void {
  gaugesIn(registry)('forward_up', 'Whether forwarding works.', Number(!error));
  const spans = new Counter({
    name: 'turntree_forwarded_spans_total',
    help: 'Spans that the backend took, or rejected for good.',
    labelNames: ['result'],
    registers: [registry],
  });
  for (const result of ['sent', 'rejected'] as const) spans.inc({ result }, backend[result]);
}

export async function prometheusText(
  context: Pick<ApiContext, 'db' | 'status'> & { forwarder?: Forwarder },
  now = Date.now(),
): Promise<string> {
  const reading = readAlertFigures(context.db, now).catch(() => undefined);
  const [status, figures] = await Promise.all([
    context.status(),
    Promise.race([reading, sleep(FIGURES_WAIT_MS, undefined, { ref: false })]),
  ]);
  const registry = new Registry();
  addHealth(gaugesIn(registry), status, figures !== undefined);
  if (figures) addFigures(gaugesIn(registry), figures);
  if (context.forwarder) addForwarding(registry, context.forwarder);
  return registry.metrics();
}
