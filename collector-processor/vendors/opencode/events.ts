// Reads what the plugin sends: `{event}` for a bus event, and `{hook, input, output}` for a named hook.
import type { JsonObject } from '../../../schema/json';
import type { KeepText } from '../../record/text';
import { asArray, asCount, asNumber, asObject, asString } from '../../record/values';
import { failureOf, inSession, readMessage, readPart, readSession, textFact, type Extracted } from './snapshots';

/** Families of events and hooks that say nothing about a turn, or nothing that the snapshots do not. */
const UNUSED =
  /^(catalog|chat|command|experimental|file|global|installation|integration|lsp|mcp|permission|plugin|project|pty|question|reference|server|shell|todo|tool|tui|vcs|workspace|worktree)\.|^session\.(diff|compacted|deleted|next\..*)$|^message\.(removed|part\.(delta|removed))$/;

function unused(name: string, session: string | undefined): Extracted {
  return { key: session ?? '', unknown: UNUSED.test(name) ? undefined : name };
}

function readSubmission(output: JsonObject, keep: KeepText): Extracted {
  const { fact, ...rest } = readMessage(asObject(output.message) ?? {}, keep);
  if (fact?.is !== 'prompt') return rest;
  const texts = (asArray(output.parts) ?? [])
    .map((item) => asObject(item) ?? {})
    .filter((part) => part.type === 'text');
  return {
    ...rest,
    fact: { ...fact, submitted: true, parts: texts.map((part) => textFact(part, fact.message, keep)) },
  };
}

export function readEvent(payload: JsonObject, keep: KeepText): Extracted {
  if (payload.hook === 'chat.message') return readSubmission(asObject(payload.output) ?? {}, keep);
  const event = asObject(payload.event);
  if (!event) return unused(asString(payload.hook) ?? 'hook', asString(asObject(payload.input)?.sessionID));

  const properties = asObject(event.properties) ?? {};
  const session = asString(properties.sessionID);
  switch (event.type) {
    case 'session.created':
    case 'session.updated':
      return readSession(asObject(properties.info) ?? {});
    case 'message.updated':
      return readMessage({ sessionID: session, ...asObject(properties.info) }, keep);
    case 'message.part.updated':
      return readPart({ sessionID: session, ...asObject(properties.part) }, keep);
    case 'session.idle':
      return inSession(session, { is: 'idle' });
    case 'session.error': {
      const { failed, error } = failureOf(properties.error, keep);
      return inSession(session, failed && { is: 'error', error });
    }
    case 'session.status': {
      const { type, attempt, next, message } = asObject(properties.status) ?? {};
      if (type !== 'retry') return inSession(session, undefined);
      return inSession(session, { is: 'retry', attempt: asCount(attempt), due: asNumber(next), error: keep(message) });
    }
    default:
      return unused(asString(event.type) ?? 'event', session);
  }
}
