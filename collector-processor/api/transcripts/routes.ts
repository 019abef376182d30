import type { Route } from '../route';

export const transcriptRoutes: Route[] = [];
