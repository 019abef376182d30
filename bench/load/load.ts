import type { Request } from '../../tests/support/recordings';

/** Named as the API's metrics are. */
export interface Sums {
  turns: number;
  toolCalls: number;
  outputTokens: number;
}

/** Requests that are ready to send, with what they must add up to. A record is a span, a log, a data point or a hook. */
export interface Load {
  requests: Request[];
  records: number;
  sums: Sums;
}

const NO_SUMS: Sums = { turns: 0, toolCalls: 0, outputTokens: 0 };

export const addSums = (a: Sums, b: Sums): Sums => ({
  turns: a.turns + b.turns,
  toolCalls: a.toolCalls + b.toolCalls,
  outputTokens: a.outputTokens + b.outputTokens,
});

export const isHook = ({ path }: Request) => path.startsWith('/v1/hooks/');

export function joinLoads(loads: Load[]): Load {
  return {
    requests: loads.flatMap((load) => load.requests),
    records: loads.reduce((sum, load) => sum + load.records, 0),
    sums: loads.map((load) => load.sums).reduce(addSums, NO_SUMS),
  };
}

/** Joins parts until there are this many records. Bodies become bytes here, so that no clock runs while they do. */
export function loadOf(records: number, makePart: (index: number) => Load): Load {
  const parts = [];
  for (let made = 0; made < records; made += parts.at(-1).records) {
    const { requests, ...part } = makePart(parts.length);
    parts.push({ ...part, requests: requests.map((request) => ({ ...request, body: Buffer.from(request.body) })) });
  }
  return joinLoads(parts);
}
