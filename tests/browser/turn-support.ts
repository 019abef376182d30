import type { Locator, Page } from 'playwright-core';
import { startCollector, waitFor, type Collector } from '../support/collector';
import { loadRecording } from '../support/recordings';

/** Gives a test file a collector with these of Claude Code's recordings. `turns` holds each one's turns, as the API gives them. */
export function useRecordings(numbers: string[]) {
  const site = { collector: undefined as Collector, turns: {} };
  beforeAll(async () => {
    site.collector = await startCollector();
    const recordings = numbers.map((number) => loadRecording(`claude-code/${number}`));
    await site.collector.ingest(recordings.flatMap(({ requests }) => requests));
    for (const [i, number] of numbers.entries())
      site.turns[number] = await site.collector.turnsOf(recordings[i].sessionId);
  });
  afterAll(() => site.collector?.stop());
  return site;
}

/** Tall enough that a recording's turn has every row in sight. */
export const TALL = { viewport: { width: 1366, height: 1800 } };

export const rowsOf = (page: Page) => page.getByRole('treeitem');
export const selectedRow = (page: Page) => page.getByRole('treeitem', { selected: true });
export const detailOf = (page: Page) => page.getByRole('region', { name: 'Span detail' });
export const button = (within: Page | Locator, name: string | RegExp) => within.getByRole('button', { name });
export const shows = (locator: Locator, hasText: string | RegExp) => locator.filter({ hasText }).first().waitFor();
export const hasCount = (locator: Locator, count: number) =>
  waitFor(async () => (await locator.count()) === count, `${count} of ${locator}`, 30_000);

/** The first list of figures inside `locator`, by label. */
export function figuresIn(locator: Locator): Promise<Record<string, string>> {
  const list = locator.locator('dl').first();
  return list.evaluate(({ children }) =>
    Object.fromEntries([...children].map((pair) => [...pair.children].map((part) => part.textContent))),
  );
}
