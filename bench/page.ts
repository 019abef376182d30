// How quickly the turn page shows a large turn and answers a key, in a real browser against a real collector.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { APP, launchBrowser, openViewer } from '../tests/support/browser';
import { startCollector } from '../tests/support/collector';
import { deepTurn, wideTurn } from '../tests/support/made-turn';
import { longTurn } from './load/sessions';
import { median } from './measure/timing';

const OPENINGS = 3;
/** For the merges that follow a large ingest. */
const QUIET_MS = 3000;
const PRESSES = 15;

/** Runs each step, and gives the medians of the time that it reports and of the page's own CPU time, as `wall (CPU)`. */
async function timed(page: Page, rounds: number, step: (round: number) => Promise<number>, reset = async () => {}) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const cpuMs = async () => {
    const { metrics } = await devtools.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration').value * 1000;
  };
  const [wall, cpu] = [[], []];
  for (let round = 0; round < rounds; round++) {
    if (round) await reset();
    const before = await cpuMs();
    wall.push(await step(round));
    cpu.push((await cpuMs()) - before);
  }
  await devtools.detach();
  return `${Math.round(median(wall))} (${Math.round(median(cpu))})`;
}

/** From a click on a link to the turn until its first rows are painted. */
function open(page: Page, href: string): Promise<number> {
  return page.evaluate(async (href) => {
    const link = document.body.appendChild(Object.assign(document.createElement('a'), { href }));
    const start = performance.now();
    link.click();
    link.remove();
    await new Promise((done) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector('[role=treeitem]')) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(done));
      });
      observer.observe(document.body, { childList: true, subtree: true });
    });
    return performance.now() - start;
  }, href);
}

/** From a key going down until the next frame is painted. */
function press(page: Page, key: string): Promise<number> {
  return page.evaluate(async (key) => {
    const start = performance.now();
    document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
  }, key);
}

async function measure(page: Page, turnId: string) {
  const leave = async () => {
    await page.goBack();
    await page.getByRole('table').waitFor();
  };
  const keys = (...cycle: string[]) => timed(page, PRESSES, (round) => press(page, cycle[round % cycle.length]));
  await page.getByRole('table').waitFor();
  const click = () => open(page, `${APP}/turn/${turnId}?tab=waterfall`);
  const first = await timed(page, 1, click);
  await leave();
  const again = await timed(page, OPENINGS, click, leave);
  const requests = await page.evaluate(
    (id) =>
      performance.getEntriesByType('resource').flatMap(({ name, duration }) => (name.endsWith(id) ? duration : [])),
    turnId,
  );
  const [nextRow, nextError] = [await keys('j'), await keys('n')];
  await press(page, 'Home');
  return {
    'first opening': first,
    again,
    'of it the request': Math.round(median(requests)),
    'next row': nextRow,
    'next error': nextError,
    'collapse or expand all': await keys('ArrowLeft', 'ArrowRight'),
  };
}

export async function benchPage() {
  const made = (turn) => ({ id: turn.traceId, requests: turn.flush() });
  const turns = {
    '140 spans': made(wideTurn(140)),
    '14,000 records of Claude Code': longTurn(14_000, { seed: 1 }),
    '14,000 spans': made(wideTurn(14_000)),
    '140,000 spans': made(wideTurn(140_000)),
    '150 agents deep': made(deepTurn(150)),
  };
  const collector = await startCollector();
  const browser = await launchBrowser();
  const table = {};
  try {
    for (const [name, turn] of Object.entries(turns)) {
      await collector.ingest(turn.requests, 2);
      const [{ id }] = (await collector.get(`turns?q=${turn.id}`)).turns;
      await sleep(QUIET_MS);
      const { page, problems } = await openViewer(browser, collector, 'sessions');
      table[name] = await measure(page, id);
      if (problems.length) throw new Error(`The page failed on ${name}: ${problems.join('\n')}`);
      await page.close();
    }
  } finally {
    await browser.close();
    await collector.stop();
  }
  console.log("The turn page: median milliseconds by the clock (and of the page's CPU time)");
  console.table(table);
  return table;
}
