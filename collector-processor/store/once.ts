/** Runs a task at the first call and keeps its result. After a failure, the next call runs it again. */
export function onceItWorks<Result>(task: () => Promise<Result>): () => Promise<Result> {
  let result: Promise<Result> | undefined;
  return () =>
    (result ??= task().catch((error: unknown) => {
      result = undefined;
      throw error;
    }));
}
