// Runs the built data source in a viewer page, as a dashboard would.
import type { Page } from 'playwright-core';

/** Holds every recording. */
export const RANGE = { from: Date.UTC(2026, 11, 20), to: Date.UTC(2027, 0, 19) };

export function runTargets(page: Page, targets: object[], { variables = {}, scopedVars = {}, range = RANGE } = {}) {
  return page.evaluate(
    async ({ targets, variables, scopedVars, range: { from, to } }) => {
      const { dateTime } = await window.System.import('@grafana/data');
      const range = { from: dateTime(from), to: dateTime(to) };
      Object.assign(window.turntreeHost.variables, variables);
      return window.turntreeHost.query(targets, { range: { ...range, raw: range }, scopedVars, intervalMs: (to - from) / 100 });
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
  return Array.from({ length: frame.length }, (_, i) => Object.fromEntries(frame.fields.map(({ name, values }) => [name, values[i]])));
}

/** A cell's links, as Grafana's own code resolves them. */
export function linksOf(page: Page, frame, fieldName: string, rowIndex: number) {
  return page.evaluate(
    async ({ frame, fieldName, rowIndex }) => {
      const { getFieldDisplayValuesProxy, getLinksSupplier, mapInternalLinkToExplore } = await window.System.import('@grafana/data');
      const cells = getFieldDisplayValuesProxy({ frame, rowIndex });
      const replace = (text) =>
        text
          .replace('${__url_time_range}', 'from=0&to=4000000000000')
          .replace(/\$\{__data\.fields\.(\w+)(:percentencode)?\}/g, (_, name, encode) => (encode ? encodeURIComponent : String)(cells[name]));
      const field = frame.fields.find(({ name }) => name === fieldName);
      const toExplore = ({ link, linkModel, dataLinkScopedVars }) =>
        link.internal
          ? mapInternalLinkToExplore({ link, internalLink: link.internal, scopedVars: dataLinkScopedVars, field, replaceVariables: replace })
          : linkModel;
      const links = getLinksSupplier(frame, field, {}, replace, 'utc', toExplore)({ valueRowIndex: rowIndex });
      return links.map(({ href }) => href as string);
    },
    { frame, fieldName, rowIndex },
  );
}
