import {
  dateTime,
  getTimeZone,
  getTimeZoneInfo,
  isDateTime,
  rangeUtil,
  type RawTimeRange,
  type TimeRange,
} from '@grafana/data';
import { TimeRangePicker } from '@grafana/ui';
import { useMemo, type ReactElement } from 'react';
import { updateUrl, useUrlState } from './url-state';

const DEFAULT_FROM = 'now-30d';

export interface UrlTimeRange {
  /** Unix milliseconds, as of when the URL's range last changed. */
  from: number;
  to: number;
  /** As the URL has them, for links. */
  raw: { from: string; to: string };
  range: TimeRange;
  timeZone: string;
}

/** Takes Unix milliseconds, ISO dates and Grafana's relative times. What is none of them gives the default range. */
export function resolveTimeRange(raw: UrlTimeRange['raw'], timeZone: string): UrlTimeRange {
  const parse = (text: string): RawTimeRange['from'] =>
    text.startsWith('now') ? text : dateTime(/^\d+$/.test(text) ? Number(text) : new Date(text));
  const range = rangeUtil.convertRawToRange({ from: parse(raw.from), to: parse(raw.to) }, timeZone);
  const [from, to] = [Number(range.from), Number(range.to)];
  if (from <= to) return { from, to, raw, range, timeZone };
  return resolveTimeRange({ from: DEFAULT_FROM, to: 'now' }, timeZone);
}

/** The time range in the URL's `from`, `to` and `timezone`. */
export function useTimeRange(defaultFrom = DEFAULT_FROM): UrlTimeRange {
  const [params] = useUrlState();
  const from = params.get('from') ?? defaultFrom;
  const to = params.get('to') ?? 'now';
  const zone = params.get('timezone');
  const timeZone = useMemo(() => (zone && getTimeZoneInfo(zone, Date.now()) ? zone : getTimeZone()), [zone]);
  return useMemo(() => resolveTimeRange({ from, to }, timeZone), [from, to, timeZone]);
}

function setTimeRange(from: RawTimeRange['from'] | number, to: RawTimeRange['to'] | number): void {
  const inUrl = (time: typeof from): string | number =>
    typeof time === 'string' ? time : Math.max(0, Math.round(isDateTime(time) ? time.valueOf() : time));
  updateUrl({ from: inUrl(from), to: inUrl(to), cursor: null });
}

/** Grafana's picker, on the range in the URL. */
export function TimePicker({ defaultFrom }: { defaultFrom?: string }): ReactElement {
  const { from, to, range, timeZone } = useTimeRange(defaultFrom);
  const half = (to - from) / 2;
  return (
    <TimeRangePicker
      isOnCanvas
      value={range}
      timeZone={timeZone}
      onChange={({ raw }) => setTimeRange(raw.from, raw.to)}
      onChangeTimeZone={(timezone) => updateUrl({ timezone })}
      onMoveBackward={() => setTimeRange(from - half, to - half)}
      onMoveForward={() => setTimeRange(from + half, to + half)}
      onZoom={() => setTimeRange(from - half, to + half)}
    />
  );
}
