// What the vendors' OTLP settings have in common.
import { packagePath } from '../package';
import { asString } from '../record/values';
import type { Plan, Target } from './setup';

/** A setting that says where telemetry goes. */
export interface Destination {
  /** The setting's name and place, in words. */
  source: string;
  value: string;
  /** Set if it wins over the files that we can write. */
  isFixed?: boolean;
}

export function destinationsIn(
  values: Record<string, unknown>,
  names: readonly string[],
  place: string,
): Destination[] {
  return names.flatMap((name) => {
    const value = asString(values[name]);
    return value ? [{ source: `${name} in ${place}`, value }] : [];
  });
}

export function isOurs({ endpoint }: Target, url: string): boolean {
  const base = (text: string): string =>
    text.replace(/(\/v1\/(traces|logs|metrics))?\/*$/, '').replace('//localhost:', '//127.0.0.1:');
  return base(url) === base(endpoint);
}

/** False if the agent already exports to somewhere else and the user has not asked to replace that. The plan says which. */
export function mayExport(target: Target, found: Destination[], plan: Plan): boolean {
  const others = found.filter(({ value }) => !isOurs(target, value));
  if (others.length === 0) return true;
  const list = others
    .map(({ source, value }) => `${source} is ${value.replace(/\/\/[^/]*@|\?.*/g, hideCredentials)}`)
    .join('; ');
  const isFixed = others.some((other) => other.isFixed);
  if (target.replaceExport && !isFixed) {
    plan.notes.push(`Its earlier export is replaced until you uninstall: ${list}.`);
    return true;
  }
  plan.warnings.push(
    `It already exports elsewhere: ${list}. That is left as it is, so only its hooks are sent straight to Turntree. ` +
      `To run both, point the agent at an OpenTelemetry Collector that exports to your backend and to ${target.endpoint}, ` +
      `as in ${packagePath('provisioning', 'otel-collector', 'config.yaml')}. ` +
      `To send to Turntree alone, ${isFixed ? 'unset the variable and install again' : 'install again with --replace-export'}.`,
  );
  return false;
}

/** For agents whose environment wins over their settings files. */
export function fixedDestinations({ env }: Target, names: readonly string[]): Destination[] {
  return destinationsIn(env, names, 'the environment').map((destination) => ({ ...destination, isFixed: true }));
}

const hideCredentials = (part: string): string => (part.startsWith('?') ? '' : '//');

export function headersOf({ token }: Target): Record<string, string> | undefined {
  return token ? { Authorization: `Bearer ${token}` } : undefined;
}
