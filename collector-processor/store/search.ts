// Finds turns by a piece of their text, in any letter case, or by one of their ids.
import { sessionPrefix } from '../assemble/ids';
import { select, type Database, type Params } from './database';

/** The text index finds any piece of a word that is this long, by reading its list of words. */
const INDEXED_PIECE = /[A-Za-z0-9]{3,}/g;
const MAX_PIECES = 4;
/** Words inside a phrase are whole, and the index finds those more exactly. To it, all but ASCII are letters. */
const WHOLE_WORD = /(?<=[^A-Za-z0-9\u0080-\uffff])[A-Za-z0-9]+(?=[^A-Za-z0-9\u0080-\uffff])/g;
const MAX_WORDS = 32;
/** By default the engine gives up on the index sooner, and reads every text. */
export const SEARCH_SETTINGS =
  'SETTINGS text_index_like_min_pattern_length = 3, text_index_like_max_postings_to_read = 5000';
/** With more texts than this to look at, a page is more quickly filled from the top of the list. */
const MANY_TEXTS = 30_000;

const HAS_ID = 'id = lower({q:String}) OR session_id = {q:String} OR has(trace_ids, lower({q:String}))';

export interface Search {
  params: Params;
  isCommon: boolean;
  /** The condition on `turns`. `among` is one on `texts`. */
  condition(among?: string): string;
}

/** Undefined if nothing can match. */
export async function prepareSearch(db: Database, q: string): Promise<Search | undefined> {
  const words = [...new Set(q.match(WHOLE_WORD))].slice(0, MAX_WORDS).map((word) => word.toLowerCase());
  const pieces = [...new Set(q.replace(WHOLE_WORD, '').match(INDEXED_PIECE))].slice(0, MAX_PIECES);
  const params: Params = { q, words, pattern: `%${q.replace(/[\\%_]/g, '\\$&')}%` };
  pieces.forEach((piece, i) => (params[`piece${i}`] = `%${piece.toLowerCase()}%`));
  const indexed = [
    words.length ? 'hasAllTokens(lower(text), {words:Array(String)})' : '1',
    ...pieces.map((_, i) => `lower(text) LIKE {piece${i}:String}`),
  ].join(' AND ');
  // The index alone answers for a single piece, and then no text is read.
  const exact = pieces[0] === q ? indexed : `${indexed} AND text ILIKE {pattern:String}`;

  const sql = `SELECT count() AS count, 'texts' AS of
      FROM (SELECT 1 FROM texts WHERE ${indexed} LIMIT ${MANY_TEXTS})
    UNION ALL SELECT count(), 'turns' FROM turns WHERE startsWith(id, {prefix:String}) ${SEARCH_SETTINGS}`;
  const counts = await select<{ count: number; of: string }>(db, sql, { ...params, prefix: sessionPrefix(q) });
  const [texts, sessionTurns] = ['texts', 'turns'].map((of) => counts.find((row) => row.of === of)?.count);
  const mayBeId = sessionTurns || /^[0-9a-f]{32}$/i.test(q);
  if (!texts && !mayBeId) return undefined;

  const holdsText = (among: string): string =>
    `arrayExists(ref -> ref IN (SELECT id FROM texts WHERE ${among} AND ${exact}), text_ids)`;
  return {
    params,
    isCommon: texts === MANY_TEXTS,
    condition: (among = '1') => `(${mayBeId ? HAS_ID : 0} OR ${texts ? holdsText(among) : 0})`,
  };
}
