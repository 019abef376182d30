/** A query string's values: text, numbers, flags or lists of them. Empty ones are left out. */
export type Params = object;

/** `path` with `params` as its query string. A list repeats its name. */
export function withParams(path: string, params: Params = {}): string {
  const search = String(changedParams('', params));
  return search ? `${path}?${search}` : path;
}

/** `search` with each of `changes` set, or removed if it is null, undefined, false or empty. */
export function changedParams(search: string, changes: Params): URLSearchParams {
  const params = new URLSearchParams(search);
  for (const [name, change] of Object.entries(changes)) {
    params.delete(name);
    for (const value of [change].flat()) {
      if (value != null && value !== false && value !== '') params.append(name, String(value));
    }
  }
  return params;
}
