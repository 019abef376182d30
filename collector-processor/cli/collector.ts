// Puts the collector's parts together.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { httpListener } from '../api/http';
import { StatusBoard } from '../api/status';
import { Trees } from '../api/trees';
import {
  ensureAdminToken,
  ensureStoreId,
  ensureViewerToken,
  findRunningCollector,
  noteAddress,
  prepareDataDir,
} from '../data-folder';
import type { Forwarder } from '../forward/forwarder';
import type { Batch } from '../pipeline/batch';
import type { Destination } from '../pipeline/destination';
import { Journal } from '../pipeline/journal';
import { Overloaded, Pipeline } from '../pipeline/pipeline';
import { Probes } from '../pipeline/probes';
import { Access, isLoopback, type Tokens } from '../receive/access';
import { Decoders } from '../receive/decoders';
import { listenGrpc } from '../receive/grpc';
import { Receiver } from '../receive/receiver';
import { Redactor } from '../redact/redactor';
import type { Database } from '../store/database';
import { Texts } from '../store/texts';
import { startUpkeep } from '../upkeep/upkeep';
import { messageOf, UserError } from '../user-error';
import type { ServeOptions } from './serve-options';
import { checkRole, destinationFor, openStore } from './store';

const SERVER_WAIT_MS = 15_000;

export interface Collector {
  url: string;
  grpcPort: number;
  viewerToken: string;
  stop(): Promise<void>;
}

function tokensFor({ host, dataDir }: ServeOptions): Tokens {
  const ingest = process.env.TURNTREE_INGEST_TOKEN?.trim() || undefined;
  if (!ingest && !isLoopback(host)) {
    throw new UserError(`--host ${host} would let anyone on the network send data. Set TURNTREE_INGEST_TOKEN first.`);
  }
  const viewer = process.env.TURNTREE_VIEWER_TOKEN?.trim() || ensureViewerToken(dataDir);
  if (viewer === ingest)
    throw new UserError('TURNTREE_VIEWER_TOKEN and TURNTREE_INGEST_TOKEN must differ: one reads, the other writes.');
  return { viewer, ingest, admin: ensureAdminToken(dataDir) };
}

async function refuseIngest(): Promise<void> {
  throw new Overloaded('This collector only assembles. Send to one with --role receive or --role all.');
}

async function startForwarder(
  db: Database,
  destination: Destination,
  options: ServeOptions,
): Promise<Forwarder | undefined> {
  if (!options.forward) return undefined;
  // OpenTelemetry's exporter is slow to load, and most collectors never need it.
  const { Forwarder } = await import('../forward/forwarder');
  const settings = {
    url: options.forward,
    quietMs: options.forwardQuiet * 1000,
    withText: options.forwardText ?? false,
  };
  return new Forwarder(db, settings, () => destination.assembler() !== undefined);
}

function cannotListen(flag: string, host: string, port: number): (cause: unknown) => never {
  return (cause) => {
    const reason = messageOf(cause).includes('EADDRINUSE') ? 'another program is using it' : messageOf(cause);
    throw new UserError(`Cannot listen on port ${port} of ${host}: ${reason}. Pass another ${flag}.`, { cause });
  };
}

async function listenHttp(server: Server, host: string, port: number): Promise<string> {
  // Exporters reuse idle connections, and lose a batch if the server has just closed one.
  server.keepAliveTimeout = 120_000;
  await once(server.listen({ port, host, backlog: 2048 }), 'listening').catch(cannotListen('--port', host, port));
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${(server.address() as AddressInfo).port}`;
}

export async function startCollector(options: ServeOptions): Promise<Collector> {
  const { dataDir, host } = options;
  checkRole(options);
  prepareDataDir(dataDir);
  const running = await findRunningCollector(dataDir);
  if (running)
    throw new UserError(
      `The data folder ${dataDir} is in use by the Turntree at ${running.url}. Stop it, or pass another --data-dir.`,
    );
  const tokens = tokensFor(options);
  const storeId = ensureStoreId(dataDir);
  const journal = new Journal(join(dataDir, 'queue'));

  const decoders = new Decoders(options.mask ?? []);
  const db = await openStore(options);
  const board = new StatusBoard(db, async () => {
    // Records move from the journal to the destination, so counting in this order misses none.
    const { pending, queueBytes, storeError } = pipeline;
    const backlog = await destination.backlog();
    return { ...backlog, pending: pending + backlog.pending, queueBytes, storeError: storeError ?? backlog.storeError };
  });
  const destination = destinationFor(db, options, (batches) => board.noteStored(batches));
  const forwarder = await startForwarder(db, destination, options);
  const pipeline: Pipeline = new Pipeline(journal, destination, options.queueMb * 2 ** 20);
  const [texts, probes, redactor] = [new Texts(db), new Probes(), new Redactor(options.mask)];
  const trees = new Trees(db, texts);
  const accept = async (batch: Batch): Promise<void> => (probes.take(batch) ? undefined : pipeline.accept(batch));

  const upkeep = startUpkeep(
    {
      db,
      assembler: () => destination.assembler(),
      settled: () => pipeline.settled().then(() => destination.settled()),
      changed() {
        texts.forget();
        trees.forget();
        board.expire();
      },
    },
    options,
  );

  const receiver = new Receiver(new Access(tokens), decoders, options.role === 'assemble' ? refuseIngest : accept);
  const context = {
    db,
    texts,
    trees,
    redactor,
    probes,
    accept,
    transcriptRoots: options.transcriptRoot,
    status: () => board.reply(),
    forwarder,
  };
  const server = createServer(httpListener({ receiver, context, storeId, admin: upkeep.handle }));
  let grpc: Awaited<ReturnType<typeof listenGrpc>> | undefined;

  async function stop(): Promise<void> {
    grpc?.close();
    const closed = new Promise((done) => server.close(done));
    const drained = Promise.all([upkeep.stop(), pipeline.stop(), forwarder?.stop()]).then(() => destination.stop());
    // What a silent server has not taken stays in the journal or the inbox.
    await (destination.isShared ? Promise.race([drained, sleep(SERVER_WAIT_MS, 0, { ref: false })]) : drained);
    await Promise.race([closed, sleep(200)]);
    server.closeAllConnections();
    await db.close();
  }

  try {
    const url = await listenHttp(server, host, options.port);
    const grpcAddress = `${isIPv6(host) ? `[${host}]` : host}:${options.grpcPort}`;
    grpc = await listenGrpc(receiver, grpcAddress).catch(cannotListen('--grpc-port', host, options.grpcPort));
    noteAddress(dataDir, url);
    return { url, grpcPort: grpc.port, viewerToken: tokens.viewer, stop };
  } catch (error) {
    // A process that exits while the engine is running a query can hang.
    await stop();
    throw error;
  }
}
