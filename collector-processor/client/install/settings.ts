import { isDeepStrictEqual } from 'node:util';
import type { Json, JsonObject } from '../../../schema/json';
import { asObject } from '../../record/values';
import { messageOf, UserError } from '../../user-error';
import type { SettingPath } from '../../vendors/setup';
import { jsonFormat } from './json-format';
import { tomlFormat } from './toml-format';

/** Edits that touch nothing but the value named. The text has no byte-order mark. */
export interface Format {
  parse(text: string): Json | undefined;
  /** Makes missing parents. The index one past a list's end adds an item. */
  set(text: string, path: SettingPath, value: Json, eol: string): string;
  remove(text: string, path: SettingPath): string;
}

export function valueAt(root: Json | undefined, path: SettingPath): Json | undefined {
  return path.reduce<Json | undefined>(
    (value, key) => (typeof value === 'object' && value !== null ? (value as JsonObject)[key] : undefined),
    root,
  );
}

/** Parsers make objects with no prototype, which a strict comparison would tell apart. */
export function isSame(a: Json | undefined, b: Json | undefined): boolean {
  const plain = (value: Json | undefined): unknown => JSON.parse(JSON.stringify([value, value === undefined]));
  return isDeepStrictEqual(plain(a), plain(b));
}

/** A JSON or TOML settings file, edited in memory with its comments and formatting kept. */
export class Settings {
  private readonly format: Format;
  private readonly mark: string;
  private readonly eol: string;
  private body: string;
  value: JsonObject;

  constructor(
    private readonly file: string,
    text = '',
  ) {
    this.format = file.endsWith('.toml') ? tomlFormat : jsonFormat;
    this.mark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
    this.eol = text.includes('\r\n') ? '\r\n' : '\n';
    this.body = text.slice(this.mark.length);
    this.value = this.parse();
  }

  get text(): string {
    return this.mark + this.body;
  }

  get(path: SettingPath): Json | undefined {
    return valueAt(this.value, path);
  }

  set(path: SettingPath, value: Json): void {
    if (isSame(this.get(path), value)) return;
    for (const [i, key] of path.entries()) {
      const parent = this.get(path.slice(0, i));
      const [fits, kind] =
        typeof key === 'number' ? [Array.isArray(parent), 'a list'] : [asObject(parent), 'an object'];
      if (parent != null && !fits) throw this.fault(`${path.slice(0, i).join('.')} is not ${kind}`);
    }
    this.update(this.format.set(this.body, path, value, this.eol));
    if (!isSame(this.get(path), value)) throw this.fault(`${path.join('.')} could not be set`);
  }

  remove(path: SettingPath): void {
    if (this.get(path) !== undefined) this.update(this.format.remove(this.body, path));
  }

  private update(body: string): void {
    this.body = body;
    this.value = this.parse();
  }

  private parse(): JsonObject {
    let value: Json | undefined;
    try {
      value = this.format.parse(this.body);
    } catch (error) {
      throw this.fault(messageOf(error));
    }
    const object = value === undefined ? {} : asObject(value);
    if (!object) throw this.fault('it does not hold an object');
    return object;
  }

  private fault(cause: string): UserError {
    return new UserError(`${this.file} is left as it is: ${cause}.`);
  }
}
