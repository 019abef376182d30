const whole = new Intl.NumberFormat('en-US');
const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
const dollars = (digits: Intl.NumberFormatOptions): Intl.NumberFormat =>
  new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD', ...digits });
const cents = dollars({});
const belowOneDollar = dollars({ minimumFractionDigits: 4 });
const belowFourDigits = dollars({ maximumSignificantDigits: 2 });

/** `340ms`, `4.2s`, `3m 05s`, `2h 10m`. */
export function formatDuration(ms: number): string {
  if (ms > 0 && ms < 0.5) return '<1ms';
  if (ms < 999.5) return `${Math.round(ms)}ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)}s`;
  const seconds = Math.round(ms / 1000);
  const inTwoUnits = (count: number, large: string, small: string): string =>
    `${Math.floor(count / 60)}${large} ${String(count % 60).padStart(2, '0')}${small}`;
  return seconds < 3600 ? inTwoUnits(seconds, 'm', 's') : inTwoUnits(Math.round(seconds / 60), 'h', 'm');
}

/** Every digit: `12,345`. */
export function formatCount(count: number): string {
  return whole.format(count);
}

/** Exact up to `9,999`, then `12.3K` and `1.2M`. */
export function formatTokens(count: number): string {
  return (count < 10_000 ? whole : compact).format(count);
}

/** `$12.30`, `$0.0421`. A cost above zero never reads as zero. */
export function formatCost(usd: number): string {
  if (usd >= 1 || usd === 0) return cents.format(usd);
  return (usd < 0.0001 ? belowFourDigits : belowOneDollar).format(usd);
}

/** `1 error`, `2 errors`. */
export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}
