export interface Options {
  /** Multiplies amounts of data and lengths of time. The targets are for 1. */
  scale: number;
  /** A folder in which the large store is kept for the next run. */
  keep?: string;
}

/** The usual size and ten times that. */
export const bothSizes = (usual: number) => [usual, usual * 10].map(Math.ceil);
