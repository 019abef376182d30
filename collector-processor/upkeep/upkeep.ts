// The requests under /admin/, which the upkeep commands send with the token from the data folder.
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { JsonObject } from '../../schema/json';
import { asString } from '../record/values';
import { readBody } from '../receive/body';
import { jsonText, parseJsonObject } from '../receive/json-body';
import { Refusal } from '../receive/refusal';
import { readUpkeepState, writeUpkeepState } from '../store/upkeep-state';
import { backupLines, restorePage, storeFormat } from './backup';
import { markPurged } from './purge';
import type { Retention } from './retention';
import { UpkeepWorker, type UpkeepParts } from './worker';

export type { Retention, UpkeepParts };

export interface Upkeep {
  handle(request: IncomingMessage, response: ServerResponse, url: URL): Promise<void>;
  stop(): Promise<void>;
}

export function startUpkeep(parts: UpkeepParts, retention: Retention): Upkeep {
  const { db } = parts;
  const worker = new UpkeepWorker(parts, retention);

  async function answer(task: string, body: JsonObject): Promise<unknown> {
    if (task === 'state') return { ...(await readUpkeepState(db)), format: await storeFormat(db) };
    if (task === 'restore') return restorePage(db, body).then(() => ({}));
    if (task !== 'purge' && task !== 'rebuild') throw new Refusal(404, 'There is no such task.');

    await parts.settled();
    await writeUpkeepState(db, { error: '' });
    let reply = {};
    if (task === 'purge')
      reply = await markPurged(db, {
        kind: body.kind === 'user' ? 'user' : 'session',
        value: asString(body.value) ?? '\0',
      });
    // A restore may have brought back what was purged.
    else await writeUpkeepState(db, { rebuildWanted: randomUUID(), rebuildProgress: '0', purgeDone: '0' });
    worker.wake();
    return reply;
  }

  return {
    async handle(request, response, url) {
      const task = url.pathname.slice('/admin/'.length);
      const body = parseJsonObject(jsonText(await readBody(request))) as JsonObject;
      if (task !== 'backup') return void response.end(JSON.stringify(await answer(task, body)));
      await parts.settled();
      await pipeline(backupLines(db), createGzip({ level: 3 }), response);
    },
    stop: () => worker.stop(),
  };
}
