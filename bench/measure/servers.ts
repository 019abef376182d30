import { removeFolder, scratchFolder, startCollector, type Collector } from '../../tests/support/collector';

/** Stops the server whether or not the task fails. */
export async function using<Running extends { stop(): Promise<unknown> }, Result>(
  starting: Promise<Running>,
  task: (server: Running) => Promise<Result>,
) {
  const server = await starting;
  return task(server).finally(() => server.stop());
}

export const withCollector = <Result>(task: (collector: Collector) => Promise<Result>) => using(startCollector(), task);

export function inScratchFolder<Result>(task: (folder: string) => Promise<Result>) {
  const folder = scratchFolder();
  return task(folder).finally(() => removeFolder(folder));
}
