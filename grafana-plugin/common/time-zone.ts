import { getTimeZone } from '@grafana/data';

/** The IANA name behind one of Grafana's time zone settings. */
export function ianaZone(setting: string): string {
  const zone = getTimeZone({ timeZone: setting });
  return zone === 'browser' || !zone ? Intl.DateTimeFormat().resolvedOptions().timeZone : zone;
}
