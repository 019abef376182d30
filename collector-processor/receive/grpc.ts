import {
  logVerbosity,
  Server,
  ServerCredentials,
  setLogVerbosity,
  status,
  type Metadata,
  type sendUnaryData,
  type ServerUnaryCall,
} from '@grpc/grpc-js';
import { promisify } from 'node:util';
import { MAX_BODY_BYTES } from '../record/limits';
import { gate } from './grpc-gate';
import { encodeReply, type Signal } from './otlp';
import type { Receiver } from './receiver';
import { asRefusal } from './refusal';

const SERVICES: Record<Signal, string> = {
  traces: 'trace.v1.TraceService',
  logs: 'logs.v1.LogsService',
  metrics: 'metrics.v1.MetricsService',
};

/** Exporters retry on UNAVAILABLE alone. */
const CODES: Record<number, status> = {
  400: status.INVALID_ARGUMENT,
  401: status.UNAUTHENTICATED,
  403: status.PERMISSION_DENIED,
  413: status.RESOURCE_EXHAUSTED,
  429: status.UNAVAILABLE,
  503: status.UNAVAILABLE,
};

const asBytes = (bytes: Buffer): Buffer => bytes;

function failureOf(error: unknown): { code: status; details: string } {
  const { status: http, message } = asRefusal(error);
  return { code: CODES[http] ?? status.INTERNAL, details: message };
}

function refusalOf({ access }: Receiver, metadata: Metadata, host: string): ReturnType<typeof failureOf> | undefined {
  const header = (name: string): string | undefined => metadata.get(name)[0]?.toString();
  try {
    access.requireIngest({ authorization: header('authorization'), origin: header('origin'), host });
    return undefined;
  } catch (error) {
    return failureOf(error);
  }
}

async function exportSignal(
  receiver: Receiver,
  signal: Signal,
  call: ServerUnaryCall<Buffer, Buffer>,
): Promise<Buffer> {
  const receipt = await receiver.ingest({ kind: signal, encoding: 'protobuf' }, async (take) => {
    take(call.request.length);
    return call.request;
  });
  return Buffer.from(encodeReply(signal, 'protobuf', receipt));
}

export async function listenGrpc(receiver: Receiver, address: string): Promise<{ port: number; close(): void }> {
  // A port in use is reported by the caller, in words.
  setLogVerbosity(logVerbosity.NONE);
  const server = new Server({
    'grpc.max_receive_message_length': MAX_BODY_BYTES,
    'grpc.max_concurrent_streams': 64,
    interceptors: [gate((metadata, host) => refusalOf(receiver, metadata, host))],
  });
  for (const [signal, service] of Object.entries(SERVICES)) {
    const handle = (call: ServerUnaryCall<Buffer, Buffer>, done: sendUnaryData<Buffer>): void => {
      exportSignal(receiver, signal as Signal, call).then(
        (reply) => done(null, reply),
        (error: unknown) => done(failureOf(error)),
      );
    };
    server.register(`/opentelemetry.proto.collector.${service}/Export`, handle, asBytes, asBytes, 'unary');
  }
  const port = await promisify(server.bindAsync.bind(server))(address, ServerCredentials.createInsecure());
  return { port, close: () => server.tryShutdown(() => {}) };
}
