import type { Agent, ChangesReply, MetadataReply, Span, SpanReply, TurnReply, VendorInfo } from '../../schema/api';
import { inTreeOrder } from '../../schema/tree';
import { Refusal } from '../receive/refusal';
import type { Database } from '../store/database';
import { textRefsIn } from '../store/derived-rows';
import { readSourceRecords, readTurnResources } from '../store/record-reads';
import {
  readAgentSpans,
  readSpan,
  readSpanChanges,
  readTurn,
  type StoredSpan,
  type StoredTurn,
  type TurnInSession,
} from '../store/turn-reads';
import { adapterOfKey, infoOf } from '../vendors/registry';
import { withTimedFindings } from './evaluation/timed';
import { numberParam } from './params';
import { presentSpans, presentTurn } from './present';
import { JsonText, type ApiContext, type Route } from './route';

function found<Found>(turn: Found | undefined): Found {
  if (!turn) throw new Refusal(404, 'There is no turn with this id.');
  return turn;
}

export async function findTurn(db: Database, id = ''): Promise<TurnInSession> {
  return found(await readTurn(db, id.toLowerCase()));
}

function agentsIn(spans: readonly StoredSpan[]): Map<string, Extract<StoredSpan, { kind: 'agent' }>> {
  return new Map(spans.flatMap((span) => (span.kind === 'agent' ? [[span.id, span]] : [])));
}

/** A session id comes from outside, and the command is pasted into a shell. One that is not plain gets no command. */
function resumeCommand({ keys, turn }: StoredTurn): string | null {
  const words = /^\w[\w.-]*$/.test(turn.sessionId)
    ? adapterOfKey(keys[0] ?? '')?.resumeCommand?.(turn.sessionId)
    : undefined;
  return words?.join(' ') ?? null;
}

/** A sender that has no adapter of its own goes by its name, as in the lists. */
function vendorInfoOf({ keys, turn: { vendor } }: StoredTurn): VendorInfo {
  const adapter = adapterOfKey(keys[0] ?? '');
  const info = adapter && infoOf(adapter);
  return info?.id === vendor ? info : { notExported: {}, ...info, id: vendor, label: vendor };
}

async function excerpted(
  { texts }: ApiContext,
  stored: StoredTurn,
  spans: StoredSpan[],
  agents = spans,
): Promise<Span[]> {
  return presentSpans(spans, stored.turn, agentsIn(agents), await texts.excerpts(stored.keys, textRefsIn(spans)));
}

async function header({ db, texts }: ApiContext, stored: TurnInSession): Promise<Omit<TurnReply, 'spans'>> {
  const { turn, keys, version, siblings } = stored;
  const prompts = await texts.excerpts(keys, turn.prompt ? [turn.prompt] : []);
  const index = siblings.indexOf(turn.id);
  const summary = await withTimedFindings(db, presentTurn(turn, [...prompts.values()][0]));
  return {
    ...summary,
    revision: String(version),
    position: {
      index: index + 1,
      of: siblings.length,
      previousId: siblings[index - 1] ?? null,
      nextId: siblings[index + 1] ?? null,
    },
    vendorInfo: vendorInfoOf(stored),
    resumeCommand: resumeCommand(stored),
  };
}

export const turnRoutes: Route[] = [
  {
    path: 'turns/:id',
    async handle(context, { parts: [id = ''] }): Promise<JsonText> {
      const { stored, spans } = found(await context.trees.open(id.toLowerCase()));
      const rest = await header(context, stored);
      return new JsonText(`${JSON.stringify(rest).slice(0, -1)},"spans":${spans}}`);
    },
  },
  {
    path: 'turns/:id/changes',
    async handle(context, { parts: [id], query }): Promise<ChangesReply> {
      const stored = await findTurn(context.db, id);
      const since = Math.min(Math.max(0, Math.floor(numberParam(query, 'since', 0))), Number.MAX_SAFE_INTEGER);
      const { changed = [], removed = [] } =
        since === stored.version ? {} : await readSpanChanges(context.db, stored.turn.id, since);
      const agents = changed.length ? await readAgentSpans(context.db, stored.turn.id) : [];
      const spans = await excerpted(context, stored, changed, agents);
      return { ...(await header(context, stored)), spans, removed };
    },
  },
  {
    path: 'turns/:id/agents',
    async handle(context, { parts: [id] }): Promise<{ agents: Agent[] }> {
      const stored = await findTurn(context.db, id);
      const agents = await readAgentSpans(context.db, stored.turn.id);
      for (const agent of agents) agent.parentId = agent.parentAgentId;
      const spans = (await excerpted(context, stored, inTreeOrder(agents))) as Extract<Span, { kind: 'agent' }>[];
      return { agents: spans.map(({ rollup, ...agent }) => ({ ...agent, ...rollup })) };
    },
  },
  {
    path: 'turns/:id/spans/:spanId',
    async handle({ db, texts }, { parts: [id, spanId = ''] }): Promise<SpanReply> {
      const { turn, keys } = await findTurn(db, id);
      const span = await readSpan(db, turn.id, spanId);
      if (!span) throw new Refusal(404, 'This turn has no span with this id.');
      const [agent, whole, records] = await Promise.all([
        readSpan(db, turn.id, span.agentId),
        texts.whole(keys, textRefsIn([span])),
        readSourceRecords(db, turn.id, spanId),
      ]);
      return { span: presentSpans([span], turn, agentsIn(agent ? [agent] : []), whole)[0]!, records };
    },
  },
  {
    path: 'turns/:id/metadata',
    async handle({ db }, { parts: [id] }): Promise<MetadataReply> {
      return { resources: await readTurnResources(db, (await findTurn(db, id)).turn.id) };
    },
  },
];
