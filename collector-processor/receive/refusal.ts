/** A request that is turned down, with its HTTP status and the cause. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Any other error is a fault of ours. It is logged, and the client is told no more than that. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  console.error(error);
  return new Refusal(500, 'Turntree failed on this request. Its log has the cause.');
}

export function tooMany(limit: number, what: string): Refusal {
  return new Refusal(413, `The request has more than ${limit.toLocaleString('en')} ${what}. Send smaller batches.`);
}
