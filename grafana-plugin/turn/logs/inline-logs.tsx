import type { ReactElement } from 'react';
import { MAX_PAGE_SIZE, type LogLine, type LogsReply } from '../../../schema/api';
import { formatCount } from '../../../schema/format';
import { useLoaded } from '../../common/api';
import { useTurn } from '../state/context';
import { ENDED_POLL_MS } from '../state/use-live-turn';
import { useCommonStyles } from '../styles';
import { NoiseToggle } from './NoiseToggle';
import { agentsOf } from './query';

const MAX_INLINE_LINES = 10_000;
const NO_LINES: LogLine[] = [];

interface InlineLogs {
  lines: readonly LogLine[];
  reply?: LogsReply;
  error?: Error;
}

/** The lines for the waterfall. Nothing is fetched until they are turned on. */
export function useInlineLogs(): InlineLogs {
  const { api, turn, scope, view } = useTurn();
  const params = { agent: agentsOf(scope), noise: !!view.noise, limit: MAX_PAGE_SIZE };
  const wanted = view.logs === 'inline';
  const { data, error } = useLoaded(
    wanted ? JSON.stringify([turn.id, turn.status, params]) : null,
    async (_, signal) => {
      const page = (cursor?: string): Promise<LogsReply> =>
        api.get(`turns/${turn.id}/logs`, { ...params, cursor }, signal);
      let reply = await page();
      while (reply.next && reply.logs.length < MAX_INLINE_LINES) {
        const more = await page(reply.next);
        reply = { ...more, logs: reply.logs.concat(more.logs) };
      }
      return reply;
    },
    { refreshMs: turn.status === 'running' ? ENDED_POLL_MS : undefined, keepPrevious: true },
  );
  const reply = wanted ? data : undefined;
  return { lines: reply?.logs ?? NO_LINES, reply, error };
}

export function InlineLogsNote({ logs: { reply, error } }: { logs: InlineLogs }): ReactElement | null {
  const common = useCommonStyles();
  if (error) return <span className={common.failure}>The logs could not be loaded. {error.message}</span>;
  if (!reply) return null;
  return (
    <>
      {!reply.total && <span className={common.note}>No log lines</span>}
      {reply.next && (
        <span className={common.note}>
          The first {formatCount(reply.logs.length)} of {formatCount(reply.total)} lines; the Logs tab has them all
        </span>
      )}
      <NoiseToggle count={reply.noise} />
    </>
  );
}
