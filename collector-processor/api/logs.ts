import { EXCERPT_LENGTH, LOG_LEVELS, type LogLine, type LogsReply } from '../../schema/api';
import type { Json } from '../../schema/json';
import { cutText } from '../record/text';
import { countLogs, readLogs, type StoredLog } from '../store/record-reads';
import type { After } from '../store/turn-lists';
import { choicesParam, flagParam, paged, pageParams, searchParam } from './params';
import type { Route } from './route';
import { findTurn } from './turn';

/** Some agents put a whole conversation into one attribute. */
function excerpt(value: Json | undefined): Json {
  const text = typeof value === 'object' ? JSON.stringify(value) : value;
  return typeof text === 'string' && text.length > EXCERPT_LENGTH
    ? `${cutText(text, EXCERPT_LENGTH)}…`
    : (value ?? null);
}

function presentLine({ content, noise, ...line }: StoredLog): LogLine {
  const attributes = Object.fromEntries(
    Object.entries(content.attributes).map(([key, value]) => [key, excerpt(value)]),
  );
  return { ...line, noise: noise === 1, name: content.name, body: excerpt(content.body), attributes };
}

export const logsRoute: Route = {
  path: 'turns/:id/logs',
  async handle({ db }, { parts: [id], query }): Promise<LogsReply> {
    const { turn } = await findTurn(db, id);
    const { limit, after } = pageParams(query);
    const noise = flagParam(query, 'noise');
    const filter = {
      turnId: turn.id,
      agents: query.getAll('agent').filter(Boolean),
      levels: choicesParam(query, 'level', LOG_LEVELS),
      // Records are searched as the JSON that they are stored as.
      q: JSON.stringify(searchParam(query)).slice(1, -1),
    };
    const [rows, { lines, housekeeping }] = await Promise.all([
      readLogs(db, filter, { noise, limit: limit + 1, after }),
      countLogs(db, filter),
    ]);
    const { items, next } = paged(
      rows.map((row): [StoredLog, After] => [row, [row.time, row.id]]),
      limit,
    );
    return { logs: items.map(presentLine), next, total: noise ? lines : lines - housekeeping, noise: housekeeping };
  },
};
