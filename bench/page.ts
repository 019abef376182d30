// How quickly the turn page shows a large turn and answers a key, in a real browser against a real collector.
import type { Page } from 'playwright-core';
import { APP, launchBrowser, openViewer } from '../tests/support/browser';
import { startCollector } from '../tests/support/collector';
import { deepTurn, wideTurn } from '../tests/support/made-turn';

const OPENINGS = 3;
const PRESSES = 15;

const median = (values: number[]) => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]);

/** From a click on a link to the turn until its first rows are painted, and the part of that spent on its request. */
function timeOpening(page: Page, href: string): Promise<{ total: number; request: number }> {
  return page.evaluate(async (href) => {
    const link = document.body.appendChild(Object.assign(document.createElement('a'), { href }));
    performance.clearResourceTimings();
    const start = performance.now();
    link.click();
    link.remove();
    while (!document.querySelector('[role=treeitem]')) await new Promise(requestAnimationFrame);
    await new Promise((done) => setTimeout(done));
    const request = performance.getEntriesByType('resource').find(({ name }) => /\/turns\/\w+$/.test(name));
    return { total: performance.now() - start, request: request.duration };
  }, href);
}

/** The median time from a key going down until the next frame is painted. */
async function timeKeys(page: Page, keys: string[]): Promise<number> {
  const times = [];
  for (let press = 0; press < PRESSES; press++) {
    const time = await page.evaluate(
      async (key) => {
        const start = performance.now();
        document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
        await new Promise(requestAnimationFrame);
        await new Promise((done) => setTimeout(done));
        return performance.now() - start;
      },
      keys[press % keys.length],
    );
    times.push(time);
    await page.waitForTimeout(60);
  }
  return median(times);
}

export async function benchPage() {
  const turns = {
    '140 rows': wideTurn(140),
    '14,000 rows': wideTurn(14_000),
    '140,000 rows': wideTurn(140_000),
    '150 agents deep': deepTurn(150),
  };
  const collector = await startCollector();
  const browser = await launchBrowser();
  const table = {};
  try {
    for (const [name, turn] of Object.entries(turns)) {
      await collector.ingest(turn.flush(), 2);
      const { page, problems } = await openViewer(browser, collector, 'sessions');
      const openings = [];
      for (let round = 0; round < OPENINGS; round++) {
        if (round) await page.goBack();
        await page.getByRole('tree').waitFor({ state: 'detached' });
        openings.push(await timeOpening(page, `${APP}/turn/${turn.traceId}?tab=waterfall`));
      }
      const [nextRow, nextError] = [await timeKeys(page, ['j']), await timeKeys(page, ['n'])];
      await page.keyboard.press('Home');
      table[name] = {
        'first opening, ms': Math.round(openings[0].total),
        'median opening, ms': median(openings.map(({ total }) => total)),
        'of it the request, ms': median(openings.map(({ request }) => request)),
        'next row, ms': nextRow,
        'next error, ms': nextError,
        'collapse or expand, ms': await timeKeys(page, ['ArrowLeft', 'ArrowRight']),
      };
      if (problems.length) throw new Error(`The page failed on ${name}: ${problems.join('\n')}`);
      await page.close();
    }
  } finally {
    await browser.close();
    await collector.stop();
  }
  console.table(table);
  return table;
}
