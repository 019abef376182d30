// `npm run bench -- [NAME...] [--scale N] [--keep DIR]`
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { benchApi } from './api';
import { benchFootprint } from './footprint';
import { benchFreshness } from './freshness';
import { benchHook } from './hook';
import { benchIngest, benchVendors } from './ingest';
import { benchLargeStore } from './large-store';
import { benchListPages } from './list-pages';
import { benchLongSession } from './long-session';
import type { Options } from './measure/options';
import { printTable } from './measure/table';
import { benchMlflow } from './mlflow';
import { benchPage } from './page';

interface Benchmark {
  about: string;
  run(options: Options): Promise<unknown>;
}

/** For a benchmark that reads its size from a variable as it loads. */
function setSize(variable: string, size: number) {
  process.env[`TURNTREE_BENCH_${variable}`] ??= String(size);
}

const QUICK: Record<string, Benchmark> = {
  ingest: { about: 'each way in, beside the baseline', run: benchIngest },
  vendors: { about: "each vendor's records", run: benchVendors },
  'long-session': { about: 'a live session ten times as long', run: benchLongSession },
  api: { about: 'each API request, beside the baseline', run: benchApi },
  freshness: { about: 'from sending a record until it shows', run: benchFreshness },
  footprint: { about: 'start, memory, idle CPU and disk', run: benchFootprint },
  'list-pages': { about: 'the lists and Spend in a browser', run: benchListPages },
  'turn-page': { about: 'the turn page in a browser; has one size', run: benchPage },
  hook: { about: 'one hook from start to exit; has one size', run: benchHook },
};

const LONG: Record<string, Benchmark> = {
  'large-store': { about: '10 million records over 30 days', run: benchLargeStore },
  import: {
    about: '500 MB of history',
    async run({ scale }) {
      setSize('IMPORT_MB', 500 * scale);
      await (await import('./import')).benchImport();
    },
  },
  soak: {
    about: '50 kills under load, and 20 minutes of steady load',
    async run({ scale }) {
      setSize('SOAK_KILLS', Math.ceil(50 * scale));
      setSize('SOAK_MINUTES', 20 * scale);
      await (await import('./soak')).benchSoak();
    },
  },
  mlflow: { about: 'beside MLflow, if it is on the PATH or TURNTREE_BENCH_MLFLOW names it', run: benchMlflow },
};

const ALL = { ...QUICK, ...LONG };

function refuse(problem: string): never {
  console.log(`${problem}

npm run bench -- [NAME...] [--scale N] [--keep DIR]
  --scale N   multiplies the sizes: 0.05 gives a quick try. The targets are for 1.
  --keep DIR  keeps the large store in this folder, and uses it again if it is there.`);
  const rows = Object.entries(ALL).map(([name, { about }]) => ({
    name,
    runs: name in QUICK ? 'by default' : 'when named',
    measures: about,
  }));
  printTable('Benchmarks', rows);
  process.exit(2);
}

function readArguments() {
  try {
    const options = { scale: { type: 'string', default: '1' }, keep: { type: 'string' } } as const;
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    refuse(error.message);
  }
}

async function main() {
  const { positionals, values } = readArguments();
  const options = { scale: Number(values.scale), keep: values.keep };
  const unknown = positionals.find((name) => !Object.hasOwn(ALL, name));
  if (unknown !== undefined) refuse(`There is no benchmark named "${unknown}".`);
  if (!(options.scale > 0 && options.scale < Infinity)) refuse('--scale must be a number above 0.');

  console.log(
    `Node.js ${process.version}, ${availableParallelism()} cores (${cpus()[0].model}), scale ${options.scale}`,
  );
  for (const name of positionals.length ? positionals : Object.keys(QUICK)) {
    await ALL[name].run(options).catch((error) => {
      console.error(`\nThe benchmark "${name}" failed:`, error);
      process.exitCode = 1;
    });
  }
}

void main();
