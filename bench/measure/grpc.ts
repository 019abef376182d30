// A lean gRPC client: each call is one HTTP/2 stream with a length in front of the message.
import { connect } from 'node:http2';
import type { Send } from './http';

const SERVICES = { '/v1/traces': 'trace.v1.TraceService', '/v1/logs': 'logs.v1.LogsService' };
const PREFIX_BYTES = 5;

/** Takes OTLP protobuf requests. */
export function grpcSender(port: number): Send {
  const session = connect(`http://127.0.0.1:${port}`, { maxSessionMemory: 256 });
  return ({ path, body }) =>
    new Promise((resolve, reject) => {
      const stream = session.request({
        ':method': 'POST',
        ':path': `/opentelemetry.proto.collector.${SERVICES[path]}/Export`,
        'content-type': 'application/grpc',
        te: 'trailers',
      });
      let [outcome, replyBytes] = [{}, 0];
      for (const event of ['response', 'trailers']) stream.on(event, (headers) => (outcome = headers));
      stream.on('data', (chunk) => (replyBytes += chunk.length)).on('error', reject);
      // A reply that is not empty tells of rejected records.
      stream.on('close', () =>
        outcome['grpc-status'] === '0' && replyBytes === PREFIX_BYTES
          ? resolve()
          : reject(new Error(`gRPC ${path}: ${JSON.stringify(outcome)}, with ${replyBytes} bytes`)),
      );
      const prefix = Buffer.alloc(PREFIX_BYTES);
      prefix.writeUInt32BE(body.length, 1);
      stream.write(prefix);
      stream.end(body);
    });
}
