import { MAX_POINTS } from '../../../schema/figures';

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const ROUND_STEPS = [
  ...[1, 2, 5, 10, 15, 30].flatMap((n) => [n * SECOND, n * MINUTE]),
  ...[1, 2, 3, 6, 12].map((n) => n * HOUR),
].sort((a, b) => a - b);

/** Weeks begin on a Monday, and the epoch was a Thursday. */
const FIRST_MONDAY = 4 * DAY;

export interface Intervals {
  step: number;
  times: number[];
}

/** How far a zone's clocks are ahead of UTC at a time. */
function offsetsIn(timeZone: string): (time: number) => number {
  const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  return (time) => {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(time)) ?? [];
    return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
  };
}

/** Cuts a range into round intervals on a zone's clock. The first starts at or before `from`. */
export function intervalsOf(from: number, to: number, leastStep: number, timeZone: string): Intervals {
  const least = Math.max(leastStep, (to - from) / (MAX_POINTS - 2));
  const step = ROUND_STEPS.find((round) => round >= least) ?? Math.ceil(least / DAY) * DAY;
  const offsetAt = offsetsIn(timeZone);
  const firstOffset = offsetAt(from);
  // Days follow daylight saving. Shorter intervals keep their width.
  const instantOf = (clock: number): number => {
    if (step < DAY) return clock - firstOffset;
    const guess = clock - offsetAt(clock - offsetAt(clock));
    return Math.max(guess, clock - offsetAt(guess));
  };

  const times: number[] = [];
  const first = Math.floor((from + firstOffset - FIRST_MONDAY) / step) * step + FIRST_MONDAY;
  times.push(Math.min(from, instantOf(first)));
  for (let clock = first + step, time; (time = instantOf(clock)) < to; clock += step) {
    if (time > times.at(-1)!) times.push(time);
  }
  return { step, times };
}
