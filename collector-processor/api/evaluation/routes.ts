import type { ContextReply, ScoresReply } from '../../../schema/evaluation';
import { inTreeOrder } from '../../../schema/tree';
import { runsIn } from '../../evaluate/runs';
import { readSpans } from '../../store/turn-reads';
import type { Route } from '../route';
import { findTurn } from '../turn';
import { contextOf } from './context';
import { feedbackRoute } from './feedback';
import { scoresOf } from './scores';

export const evaluationRoutes: Route[] = [
  {
    path: 'turns/:id/context',
    async handle({ db }, { parts: [id] }): Promise<ContextReply> {
      const spans = await readSpans(db, (await findTurn(db, id)).turn.id);
      return {
        agents: runsIn(inTreeOrder(spans))
          .map(contextOf)
          .filter(({ calls }) => calls.length),
      };
    },
  },
  {
    path: 'turns/:id/scores',
    handle: async (context, { parts: [id] }): Promise<ScoresReply> => ({
      scores: await scoresOf(context, await findTurn(context.db, id)),
    }),
  },
  feedbackRoute,
];
