// A subagent's events name no parent, so they meet its `subagentStart` under a key for their workspace and time.
// That joins conversations which merely ran together. Keys are by the day, so that such a group cannot grow for ever.
import type { CursorFact } from './facts';
import { placeOf } from './layout';

const DAY_MS = 24 * 60 * 60_000;
const WINDOW_MS = 10 * 60_000;
/** How long a subagent may think before its first tool call. */
const FIRST_CALL_MS = 5 * 60_000;

export function keysOf(fact: CursorFact, time: number, workspace: string): { key: string; links: string[] } {
  const today = (conversation: string): string => `${conversation} ${Math.floor(time / DAY_MS)}`;
  const windowAt = (at: number): string => `${workspace} ${Math.floor(at / WINDOW_MS)}`;
  const [place, child] = [placeOf(fact.transcript), placeOf(fact.childTranscript)];
  const links = fact.generation ? [`${fact.conversation} ${fact.generation}`] : [];
  if (fact.is === 'subagent-start' || fact.is === 'subagent-stop') {
    links.push(`${fact.conversation} ${fact.id}`, windowAt(time), windowAt(time + FIRST_CALL_MS));
    if (child) links.push(today(child.conversation));
  } else if (place?.parent) {
    links.push(today(place.parent));
  } else if (place?.conversation !== fact.conversation && fact.is !== 'prompt' && fact.is !== 'stop') {
    links.push(windowAt(time));
  }
  return { key: today(fact.conversation), links };
}
