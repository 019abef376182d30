import { entry } from '../record/collections';
import { readLinks } from '../store/assembly-reads';
import type { Database } from '../store/database';

/** All keys that are linked to these, each with the others of its group. */
export async function groupsOf(db: Database, keys: readonly string[]): Promise<string[][]> {
  const neighbours = new Map(keys.map((key): [string, string[]] => [key, []]));
  for (let frontier = [...keys]; frontier.length;) {
    const links = await readLinks(db, frontier);
    frontier = [...new Set(links.map((link) => link.other))].filter((key) => !neighbours.has(key));
    for (const key of frontier) neighbours.set(key, []);
    for (const { key, other } of links) entry(neighbours, key, (): string[] => []).push(other);
  }
  const groups: string[][] = [];
  for (const first of neighbours.keys()) {
    const group = new Set([first]);
    for (const key of group) {
      for (const other of neighbours.get(key) ?? []) group.add(other);
      neighbours.delete(key);
    }
    groups.push([...group]);
  }
  return groups;
}
