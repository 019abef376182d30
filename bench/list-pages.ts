// How quickly the lists and the Spend page show their figures, in a real browser against a real collector.
import type { Browser, Page } from 'playwright-core';
import { APP, launchBrowser, openViewer } from '../tests/support/browser';
import { storeOf, type Store } from './load/store';
import { get } from './measure/http';
import { checkSums, ingest } from './measure/ingest';
import type { Options } from './measure/options';
import { withCollector } from './measure/servers';
import { figure, printTable } from './measure/table';
import { firstAndMedian } from './measure/timing';
import { PAGE_SIZE, rareWordOf } from './queries';

const OPENINGS = 5;
const GIVE_UP_MS = 30_000;
const ROWS = 'table:not([aria-busy=true]) tbody tr';
/** A page with no rows and no charts, to start from. */
const BLANK = 'no-such-page';

/** A page has shown when each selector finds at least this many elements. */
type Shown = Record<string, number>;

function pagesOf({ load, range, turn, manyTurns }: Store, sessions: number): Record<string, [string, Shown]> {
  const during = `from=${range.from}&to=${range.to}`;
  const rows = (count: number) => ({ [ROWS]: Math.min(PAGE_SIZE, count) });
  const spend = {
    '[aria-label=Totals]': 1,
    '[aria-label="Over time"] :is(figure, [role=figure])': 3,
    '[aria-label="By user"] tbody tr': 1,
    '[aria-label="Subagent types"] tbody tr': 1,
  };
  return {
    Turns: [`turns?${during}`, rows(load.sums.turns)],
    'Turns, searched': [`turns?${during}&q=${rareWordOf(turn.prompts[0])}`, rows(1)],
    Sessions: [`sessions?${during}`, rows(sessions)],
    'One session': [`sessions/${manyTurns.id}`, rows(manyTurns.sums.turns)],
    Spend: [`spend?${during}&by=user`, spend],
  };
}

/** From a click on a link until the page is painted with its figures. */
function open(page: Page, path: string, shown: Shown): Promise<number> {
  return page.evaluate(
    async ([href, shown, limit]) => {
      const link = document.body.appendChild(Object.assign(document.createElement('a'), { href }));
      const start = performance.now();
      link.click();
      link.remove();
      const lacking = () => Object.keys(shown).find((one) => document.querySelectorAll(one).length < shown[one]);
      while (lacking()) {
        if (performance.now() - start > limit) throw new Error(`${href} never showed ${lacking()}`);
        await new Promise(requestAnimationFrame);
      }
      await new Promise((painted) => setTimeout(painted));
      return performance.now() - start;
    },
    [`${APP}/${path}`, shown, GIVE_UP_MS] as const,
  );
}

function measure(browser: Browser, store: Store) {
  return withCollector(async (collector) => {
    await ingest(collector, store.load);
    await checkSums(collector, store.load.sums);
    const { sessions } = await get(collector, 'sessions');
    const { page, problems } = await openViewer(browser, collector, BLANK);
    const rows = [];
    for (const [name, [path, shown]] of Object.entries(pagesOf(store, sessions.length))) {
      const { first, median } = await firstAndMedian(async () => {
        const ms = await open(page, path, shown);
        await page.goBack();
        await page.locator('table').first().waitFor({ state: 'detached' });
        return ms;
      }, OPENINGS);
      rows.push({ page: name, 'first, ms': first, 'median, ms': median });
    }
    if (problems.length) throw new Error(`The pages failed: ${problems.join('\n')}`);
    await page.close();
    printTable(`From a click until the page is painted, with ${figure(store.load.records)} records stored`, rows);
  });
}

export async function benchListPages({ scale }: Options) {
  const browser = await launchBrowser();
  try {
    for (const size of [scale, scale * 10]) await measure(browser, storeOf(size));
  } finally {
    await browser.close();
  }
}
