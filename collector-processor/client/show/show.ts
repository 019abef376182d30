import type { TurnReply, TurnsReply } from '../../../schema/api';
import { UserError } from '../../user-error';
import { printableJson } from '../terminal';
import { findViewer, read, type Viewer, type ViewerOptions } from '../viewer';
import { renderTurn } from './render';

async function lastTurnId(viewer: Viewer): Promise<string> {
  const [last] = (await read<TurnsReply>(viewer, `turns?from=0&to=${Number.MAX_SAFE_INTEGER}&limit=1`)).turns;
  if (!last)
    throw new UserError('There are no turns yet. Run `turntree install` and use an agent, or run `turntree import`.');
  return last.id;
}

/** `turn` is `last`, an id, or a link to a turn's page. */
export async function showTurn(turn: string, options: ViewerOptions & { json?: boolean }): Promise<string> {
  const given = /\b[0-9a-f]{32}\b/i.exec(turn)?.[0];
  if (!given && turn !== 'last')
    throw new UserError("Give a turn's id of 32 hex digits, a link to its page, or `last`.");
  const viewer = await findViewer(options);
  const reply = await read<TurnReply>(viewer, `turns/${given ?? (await lastTurnId(viewer))}`);
  return options.json ? printableJson(reply) : renderTurn(reply);
}
