import { Refusal } from '../receive/refusal';
import { ADAPTERS, infoOf } from '../vendors/registry';
import { evaluationRoutes } from './evaluation/routes';
import { figureRoutes } from './figures/routes';
import { listRoutes } from './lists';
import { logsRoute } from './logs';
import type { Route } from './route';
import { transcriptRoutes } from './transcripts/routes';
import { turnRoutes } from './turn';

export const ROUTES: Route[] = [
  { path: 'status', handle: (context) => context.status() },
  { path: 'vendors', handle: async () => ({ vendors: ADAPTERS.map(infoOf) }) },
  {
    path: 'probes/:id',
    async handle({ probes }, { parts: [id = ''] }) {
      const reply = probes.get(id);
      if (!reply) throw new Refusal(404, 'No probe with this id has arrived.');
      return reply;
    },
  },
  ...listRoutes,
  ...turnRoutes,
  logsRoute,
  ...evaluationRoutes,
  ...transcriptRoutes,
  ...figureRoutes,
];
