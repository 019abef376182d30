import type { JsonObject } from '../../../schema/json';
import { MAX_BODY_BYTES, MAX_NESTING, nestsDeeperThan } from '../../record/limits';
import { Redactor } from '../../redact/redactor';
import type { Hook } from '../../vendors/hook';
import { contextOfFolder, type Connection } from '../connection';
import type { Message } from './post';

export interface HookEvent {
  payload: JsonObject;
  folder: string | undefined;
  time: number;
  traceparent?: string;
}

/** A character takes up to three bytes. */
const MAX_BODY_LENGTH = MAX_BODY_BYTES / 4;

/** A payload that the collector would refuse is sent without its content, so that the call still counts. */
export function messageOfEvent(
  hook: Hook,
  connection: Connection,
  { payload, folder, time, traceparent }: HookEvent,
): Message {
  const turntree = contextOfFolder(connection, folder);
  const mayBeWhole = connection.capture === 'full' && !nestsDeeperThan(payload, MAX_NESTING);
  const whole = mayBeWhole ? JSON.stringify({ ...payload, turntree }) : undefined;
  const hasContent = whole !== undefined && whole.length <= MAX_BODY_LENGTH;
  const body = mask(hasContent ? whole : JSON.stringify({ ...hook.minimal(payload), turntree }));
  return { vendor: hook.id, time, traceparent, hasContent, body };
}

export function withoutContent(hook: Hook, message: Message): Message {
  const payload = JSON.parse(message.body) as JsonObject;
  return {
    ...message,
    hasContent: false,
    body: JSON.stringify({ ...hook.minimal(payload), turntree: payload.turntree }),
  };
}

function mask(json: string): string {
  const redactor = new Redactor();
  return redactor.mayChange(json) ? JSON.stringify(redactor.mask(JSON.parse(json) as JsonObject)) : json;
}
