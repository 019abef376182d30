import type { Command } from 'commander';
import { setFlagsFromString } from 'node:v8';
import type { Collector } from './collector';
import { addServeOptions, type ServeOptions } from './serve-options';

const STOP_LIMIT_MS = 25_000;

/** Starts a collector in this process. */
export async function launchCollector(options: ServeOptions): Promise<Collector> {
  // The engine's calls each hold one of Node's threads, and files and gzip need theirs too.
  process.env.UV_THREADPOOL_SIZE ??= '12';
  // Records come in many shapes, so V8 compiles the same code again and again. Inlining doubles that work for no gain.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=0');
  process.umask(0o077);
  return (await import('./collector')).startCollector(options);
}

/** A query cannot be interrupted, and `process.exit` waits for it. A kill loses nothing that was acknowledged. */
function giveUpStopping(): void {
  console.error('The store is still busy, so the collector ends now. What is left is taken up at the next start.');
  process.kill(process.pid, 'SIGKILL');
}

/** Starts a collector that stops cleanly on a signal. */
export function runCollector(options: ServeOptions): Promise<Collector> {
  const starting = launchCollector(options);
  const signalled = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  void signalled.then(async () => {
    setTimeout(giveUpStopping, STOP_LIMIT_MS);
    await (await starting).stop();
    process.exit(0);
  });
  return starting;
}

/** A token that the user chose is never printed. */
export function signInLink({ url, viewerToken }: Collector): string {
  return `${url}/login?token=${process.env.TURNTREE_VIEWER_TOKEN ? '<TURNTREE_VIEWER_TOKEN>' : viewerToken}`;
}

export function addServeCommand(program: Command): void {
  addServeOptions(program.command('serve').description('receive telemetry, and serve the API and the viewer')).action(
    async (options: ServeOptions) => {
      const collector = await runCollector(options);
      const isService = process.env.JOURNAL_STREAM !== undefined || process.env.XPC_SERVICE_NAME?.includes('turntree');
      console.log(
        [
          `Turntree is listening at ${collector.url}, and for OTLP/gRPC on port ${collector.grpcPort}.`,
          `  Sign in:           ${isService ? 'turntree open' : signInLink(collector)}`,
          options.role === 'assemble'
            ? '  Role:              assemble, so it takes no telemetry'
            : '  Connect an agent:  turntree install',
          `  Data folder:       ${options.dataDir}`,
        ].join('\n'),
      );
    },
  );
}
