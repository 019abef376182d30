// Runs the built data source in a viewer page, as a dashboard would.
import { buildSync } from 'esbuild';
import { join } from 'node:path';
import type { Page } from 'playwright-core';

/** Holds every recording. */
export const RANGE = { from: Date.UTC(2026, 11, 20), to: Date.UTC(2027, 0, 19) };

export function runTargets(page: Page, targets: object[], { variables = {}, scopedVars = {}, range = RANGE } = {}) {
  return page.evaluate(
    ({ targets, variables, scopedVars, range }) => {
      const [from, to] = [new Date(range.from), new Date(range.to)];
      Object.assign(window.turntreeHost.variables, variables);
      return window.turntreeHost.query(targets, {
        range: { from, to, raw: { from, to } },
        scopedVars,
        intervalMs: (to - from) / 100,
      });
    },
    { targets, variables, scopedVars, range },
  );
}

/** The one frame of a query that must succeed. */
export async function frameOf(page: Page, target: object, options?: Parameters<typeof runTargets>[2]) {
  const { data, errors } = await runTargets(page, [target], options);
  expect([errors, data.length]).toEqual([undefined, 1]);
  return data[0];
}

export function rowsOf(frame): Record<string, ReturnType<typeof JSON.parse>>[] {
  return Array.from({ length: frame.length }, (_, i) =>
    Object.fromEntries(frame.fields.map(({ name, values }) => [name, values[i]])),
  );
}

/** A cell's links, as Grafana's own code resolves them. */
export async function linksOf(page: Page, frame, fieldName: string, rowIndex: number): Promise<string[]> {
  if (!(await page.evaluate(() => 'resolveLinks' in window))) {
    const entryPoints = [join(__dirname, 'data-links-in-page.ts')];
    const define = { 'define.amd': 'undefined', 'process.env.NODE_ENV': '"production"' };
    const { outputFiles } = buildSync({ entryPoints, define, bundle: true, write: false, logLevel: 'error' });
    await page.evaluate(outputFiles[0].text);
  }
  return page.evaluate((cell) => window.resolveLinks(cell), { frame, fieldName, rowIndex });
}
