import { ServerInterceptingCall, status, type Metadata, type ServerInterceptor } from '@grpc/grpc-js';

const READING_AT_ONCE = 8;
/** So that a sender that stalls does not keep its place. */
const READ_LIMIT_MS = 30_000;

/**
 * The library reads and unpacks a whole message before its handler runs. So a call is checked before it is read, and
 * only a few are read at a time; HTTP/2's flow control holds the others back. `refusalOf` says why a call is not let in.
 */
export function gate(
  refusalOf: (metadata: Metadata, host: string) => { code: status; details: string } | undefined,
): ServerInterceptor {
  const [waiting, reading] = [new Set<() => void>(), new Set<() => void>()];

  function letIn(): void {
    for (const read of waiting) {
      if (reading.size >= READING_AT_ONCE) return;
      waiting.delete(read);
      reading.add(read);
      read();
    }
  }

  return (_method, call) => {
    let read = (): void => {};
    let timer: NodeJS.Timeout | undefined;

    function leave(): void {
      clearTimeout(timer);
      waiting.delete(read);
      reading.delete(read);
      letIn();
    }

    function giveUp(): void {
      call.sendStatus({ code: status.UNAVAILABLE, details: 'The message took too long to arrive.' });
      leave();
    }

    return new ServerInterceptingCall(call, {
      start: (listen) =>
        listen({
          onReceiveMetadata(metadata, next) {
            const refusal = refusalOf(metadata, call.getHost());
            if (refusal) return call.sendStatus(refusal);
            read = () => {
              timer = setTimeout(giveUp, READ_LIMIT_MS);
              next(metadata);
            };
            waiting.add(read);
            letIn();
          },
          onReceiveHalfClose(next) {
            next();
            leave();
          },
          onCancel: leave,
        }),
    });
  };
}
