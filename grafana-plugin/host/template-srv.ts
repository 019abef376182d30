import type { ScopedVars, TypedVariableModel } from '@grafana/data';
import type { TemplateSrv } from '@grafana/runtime';

type Value = string | string[];

/** A dashboard's variables, by name. The viewer has no dashboards, so only tests set any. */
export const variables: Record<string, Value> = {};

/** `$name`, `${name}`, `${name.path}` and `${name:format}`. */
const VARIABLE = /\$(\w+)|\$\{(\w+)(?:\.([^:}]+))?(?::([^}]+))?\}/g;

function formatted(value: Value, format?: string): string {
  if (format === 'json') return JSON.stringify(value);
  const values = [value].flat();
  if (format === 'csv' || format === 'raw') return values.join(',');
  if (format === 'pipe') return values.join('|');
  if (format === 'percentencode') return encodeURIComponent(formatted(value));
  return values.length > 1 ? `{${values.join(',')}}` : values.join('');
}

function scopedValue(scoped: ScopedVars | undefined, name: string, path?: string): Value | undefined {
  const value = scoped?.[name]?.value;
  return path ? path.split('.').reduce((parent, key) => parent?.[key], value) : value;
}

export const templateSrv: TemplateSrv = {
  getVariables: () =>
    Object.entries(variables).map(
      ([name, value]) => ({ name, type: 'custom', current: { value } }) as TypedVariableModel,
    ),
  containsTemplate: (text = '') => [...text.matchAll(VARIABLE)].some(([, bare, name]) => (bare ?? name)! in variables),
  updateTimeRange: () => {},
  replace: (text = '', scoped, defaultFormat) =>
    text.replace(VARIABLE, (match, bare, braced, path, format = defaultFormat) => {
      const name = bare ?? braced;
      const value = scopedValue(scoped, name, path) ?? variables[name];
      if (value === undefined) return match;
      return typeof format === 'function' ? format(value, { name }, formatted) : formatted(value, format);
    }),
};
