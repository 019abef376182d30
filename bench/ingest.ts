// Records a second until all can be queried, by way in and by vendor. Each load goes into an empty store.
import { fillBaseline, withBaseline } from './baseline/start';
import { copiesOf } from './load/copies';
import { isHook, type Load } from './load/load';
import { madeHooks } from './load/made-hooks';
import { inProtobuf, isJson } from './load/otlp';
import { hooksAlone, sessions } from './load/sessions';
import { grpcSender } from './measure/grpc';
import { checkSums, ingest, SENDERS } from './measure/ingest';
import { bothSizes, type Options } from './measure/options';
import { withCollector } from './measure/servers';
import { atLeast, printTable, type Row } from './measure/table';

const USUAL_RECORDS = 30_000;
/** Each hook is a request of its own. */
const USUAL_HOOKS = 5000;

interface Case {
  make(records: number): Load;
  usual?: number;
  grpc?: true;
}

const otlp = (records: number) => sessions(records, { hooks: false });

const WAYS: Record<string, Case> = {
  'OTLP JSON': { make: otlp },
  'OTLP protobuf': { make: (records) => inProtobuf(otlp(records)) },
  'OTLP gRPC': { make: (records) => inProtobuf(otlp(records)), grpc: true },
  hooks: { make: hooksAlone, usual: USUAL_HOOKS },
  'OTLP JSON and hooks': { make: (records) => sessions(records, { hooks: true }) },
};

const recorded = (name: string): Case => ({ make: (records) => copiesOf(name, records) });
const withoutHooks = (name: string): Case => ({ make: (records) => copiesOf(name, records, (one) => !isHook(one)) });

/** Recordings whose OTLP is whole, so that it has the true sums without the hooks too. */
const VENDORS: Record<string, Case> = {
  'Claude Code': recorded('claude-code/03'),
  'Claude Code, OTLP alone': withoutHooks('claude-code/03'),
  Codex: recorded('codex/02'),
  'Gemini CLI': recorded('gemini-cli/02'),
  'Gemini CLI, OTLP alone': withoutHooks('gemini-cli/02'),
  OpenCode: recorded('opencode/03'),
  'OpenCode, OTLP alone': withoutHooks('opencode/03'),
  Cursor: { make: (records) => madeHooks('cursor', records), usual: USUAL_HOOKS },
  Windsurf: { make: (records) => madeHooks('windsurf', records), usual: USUAL_HOOKS },
};

async function measure(load: Load, grpc = false): Promise<Row> {
  const { records, requests } = load;
  const own = await withCollector(async (collector) => {
    const cost = await ingest(collector, load, grpc ? grpcSender(collector.grpcPort) : undefined);
    await checkSums(collector, load.sums);
    return cost;
  });
  const row = { records, 'records/s': records / own.seconds, 'CPU µs each': (own.cpuSeconds * 1e6) / records };
  if (requests.some((request) => isHook(request) || !isJson(request))) return row;

  const plain = await withBaseline((baseline) => fillBaseline(baseline, load));
  const ratio = plain.seconds / own.seconds;
  return {
    ...row,
    'baseline records/s': records / plain.seconds,
    'baseline CPU µs each': (plain.cpuSeconds * 1e6) / records,
    'times as fast': ratio,
    target: atLeast(ratio, 1),
  };
}

async function run(title: string, cases: Record<string, Case>, scale: number) {
  const rows = [];
  for (const [name, { make, usual = USUAL_RECORDS, grpc }] of Object.entries(cases))
    for (const records of bothSizes(usual * scale)) {
      const row = await measure(make(records), grpc).catch((cause) => {
        throw new Error(`${name} failed at ${records} records.`, { cause });
      });
      rows.push({ load: name, ...row });
    }
  printTable(`Ingest until queryable, ${title}, with ${SENDERS} requests in flight`, rows);
}

export const benchIngest = ({ scale }: Options) => run('by way in', WAYS, scale);
export const benchVendors = ({ scale }: Options) => run('by vendor', VENDORS, scale);
