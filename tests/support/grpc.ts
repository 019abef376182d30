import { Client, credentials, Metadata, status } from '@grpc/grpc-js';

/** Exports logs over gRPC, on a connection of its own, and gives the status code. */
export function grpcExport({ grpcPort }, { body = Buffer.alloc(0), headers = {}, channel = {} } = {}): Promise<status> {
  const options = { 'grpc.use_local_subchannel_pool': 1, ...channel };
  const client = new Client(`127.0.0.1:${grpcPort}`, credentials.createInsecure(), options);
  const path = '/opentelemetry.proto.collector.logs.v1.LogsService/Export';
  const asBytes = (bytes) => bytes;
  return new Promise<status>((done) =>
    client.makeUnaryRequest(path, asBytes, asBytes, body, Metadata.fromHttp2Headers(headers), (error) =>
      done(error?.code ?? status.OK),
    ),
  ).finally(() => client.close());
}
