import type { Route } from '../route';

export const figureRoutes: Route[] = [];
