import { TURN_SORTS, type SessionReply, type SessionsReply, type TurnsReply } from '../../schema/api';
import { Refusal } from '../receive/refusal';
import { listFilterValues, listSessions, listTurns, type ListQuery } from '../store/turn-lists';
import { readSessionTurns } from '../store/turn-reads';
import { withTimedKinds } from './evaluation/timed';
import { choicesParam, filterParams, flagParam, paged, pageParams, rangeParams, searchParam } from './params';
import { presentSession, presentTurns } from './present';
import type { Route } from './route';

function listQuery(query: URLSearchParams): ListQuery {
  return {
    ...rangeParams(query),
    ...filterParams(query),
    ...pageParams(query),
    q: searchParam(query),
    hasErrors: flagParam(query, 'hasErrors'),
    sort: choicesParam(query, 'sort', TURN_SORTS)[0],
  };
}

export const listRoutes: Route[] = [
  {
    path: 'turns',
    async handle({ db, texts }, { query }): Promise<TurnsReply> {
      const { limit, ...rest } = listQuery(query);
      const { items, next } = paged(await listTurns(db, { ...rest, limit: limit + 1 }), limit);
      return { turns: await withTimedKinds(db, await presentTurns(items, texts)), next };
    },
  },
  {
    path: 'sessions',
    async handle({ db, texts }, { query }): Promise<SessionsReply> {
      const { limit, ...rest } = listQuery(query);
      const { items, next } = paged(await listSessions(db, { ...rest, limit: limit + 1 }), limit);
      const firsts = await presentTurns(
        items.map((turns) => turns[0]!),
        texts,
      );
      return {
        sessions: items.map((turns, i) =>
          presentSession(
            turns.map(({ turn }) => turn),
            firsts[i]!,
          ),
        ),
        next,
      };
    },
  },
  {
    path: 'sessions/:id',
    async handle({ db, texts }, { parts: [id = ''], query }): Promise<SessionReply> {
      const found = await readSessionTurns(db, id);
      // Two senders may use one id. They are two sessions, told apart by `vendor`.
      const vendor = query.get('vendor') || found[0]?.turn.vendor;
      const turns = await presentTurns(
        found.filter(({ turn }) => turn.vendor === vendor),
        texts,
      );
      if (!turns[0]) throw new Refusal(404, 'There is no session with this id.');
      return { ...presentSession(turns, turns[0]), turns: await withTimedKinds(db, turns) };
    },
  },
  { path: 'filters', handle: ({ db }, { query }) => listFilterValues(db, rangeParams(query)) },
];
