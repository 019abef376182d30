/** The stretch of time in sight, in milliseconds from the root's start. */
export interface TimeWindow {
  from: number;
  to: number;
}

const SHORTEST_MS = 1;
const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
const TICK_STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 15, 30].flatMap((count) => [count * SECOND, count * MINUTE]),
  ...[1, 2, 6, 12, 24].map((count) => count * HOUR),
].sort((a, b) => a - b);

/** Moves and shrinks a window as little as it takes to fit. */
function within({ from, to }: TimeWindow, total: number): TimeWindow {
  const length = Math.max(Math.min(to - from, total), SHORTEST_MS);
  const start = Math.max(Math.min(from, total - length), 0);
  return { from: start, to: start + length };
}

export function parseZoom(zoom: string, total: number): TimeWindow {
  const [from = NaN, to = NaN] = zoom.split('-').map(Number);
  return within(from < to ? { from, to } : { from: 0, to: total }, total);
}

/** A window that shows everything is no zoom, so that it grows with a running turn. */
export function formatZoom(wanted: TimeWindow, total: number): string {
  const { from, to } = within(wanted, total);
  return to - from >= total ? '' : [from, to].map((ms) => Number(ms.toFixed(2))).join('-');
}

/** A factor below 1 zooms in. */
export function scaled({ from, to }: TimeWindow, factor: number, centre = (from + to) / 2): TimeWindow {
  const half = ((to - from) * factor) / 2;
  return { from: centre - half, to: centre + half };
}

export function panned({ from, to }: TimeWindow, fraction: number): TimeWindow {
  const shift = (to - from) * fraction;
  return { from: from + shift, to: to + shift };
}

/** 0 at the window's start and 1 at its end. */
export function fractionOf({ from, to }: TimeWindow, ms: number): number {
  return (ms - from) / (to - from);
}

/** At most about `most` round times in the window. */
export function ticksIn({ from, to }: TimeWindow, most: number): number[] {
  const least = (to - from) / Math.max(most, 1);
  const step = TICK_STEPS.find((each) => each >= least) ?? Math.ceil(least / (24 * HOUR)) * 24 * HOUR;
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, i) => (first + i) * step);
}

/** Exact, unlike a rounded duration: neighbouring ticks must differ however deep the zoom. */
export function tickLabel(ms: number): string {
  if (ms < SECOND) return ms ? `${ms}ms` : '0';
  const parts = { h: Math.floor(ms / HOUR), m: Math.floor((ms % HOUR) / MINUTE), s: (ms % MINUTE) / SECOND };
  return Object.entries(parts)
    .filter(([, count]) => count)
    .map(([unit, count]) => `${count}${unit}`)
    .join(' ');
}
