import { MAX_PAGE_SIZE, PREVIEW_LENGTH } from '../../../schema/api';
import {
  DEFAULT_ROWS,
  DEFAULT_SERIES,
  DIMENSION_NAMES,
  MAX_SERIES,
  RUN_SORTS,
  type RunsReply,
} from '../../../schema/figures';
import { statusOf } from '../../../schema/turn';
import { Refusal } from '../../receive/refusal';
import { cutText } from '../../record/text';
import { readFigures, readSeries } from '../../store/figures/figures';
import { listRuns } from '../../store/figures/runs';
import { readValues } from '../../store/figures/values';
import { choicesParam, flagParam } from '../params';
import type { ApiContext, ApiRequest, Route } from '../route';
import { groupingOf, limitOf, scopeOf, timingOf } from './params';

async function runs({ db, texts }: ApiContext, { query }: ApiRequest): Promise<RunsReply> {
  const stored = await listRuns(db, {
    ...scopeOf(query),
    turn: query.get('turn')?.toLowerCase(),
    hasErrors: flagParam(query, 'hasErrors'),
    sort: choicesParam(query, 'sort', RUN_SORTS)[0],
    limit: limitOf(query, DEFAULT_ROWS, MAX_PAGE_SIZE),
  });
  const descriptions = await texts.excerpts(
    stored.flatMap((run) => run.turn.keys),
    stored.flatMap((run) => run.description ?? []),
  );
  const now = Date.now();
  return {
    runs: stored.map(({ turn, outcome, ...run }) => {
      const text = run.description && descriptions.get(run.description);
      const status = statusOf(outcome, turn.end, now);
      return {
        ...run,
        partial: run.partial || status === 'abandoned',
        description: text ? cutText(text, PREVIEW_LENGTH) : null,
        status,
      };
    }),
  };
}

export const figureRoutes: Route[] = [
  {
    path: 'figures',
    handle: async ({ db }, { query }) =>
      readFigures(db, { ...scopeOf(query), ...groupingOf(query), limit: limitOf(query, DEFAULT_ROWS, MAX_PAGE_SIZE) }),
  },
  {
    path: 'series',
    handle: async ({ db }, { query }) =>
      readSeries(db, {
        ...scopeOf(query),
        ...groupingOf(query),
        ...timingOf(query),
        limit: limitOf(query, DEFAULT_SERIES, MAX_SERIES),
      }),
  },
  { path: 'runs', handle: runs },
  {
    path: 'dimensions/:name',
    async handle({ db }, { parts: [name], query }) {
      const dimension = DIMENSION_NAMES.find((one) => one === name);
      if (!dimension) throw new Refusal(404, `The dimensions are: ${DIMENSION_NAMES.join(', ')}.`);
      return readValues(db, dimension, scopeOf(query));
    },
  },
];
