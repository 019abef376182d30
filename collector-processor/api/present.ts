// Turns stored rows into replies: texts in place of references, and the status that the clock decides.
import { PREVIEW_LENGTH, type SessionSummary, type Span, type TurnSummary } from '../../schema/api';
import { addRollups, type Rollup } from '../../schema/rollup';
import { markPartial, statusOf, TEXT_FIELDS, turnAt, type Tags, type TextField, type Turn } from '../../schema/turn';
import { cutText, textLength, type TextRef } from '../record/text';
import type { Texts } from '../store/texts';
import type { StoredSpan, StoredTurn } from '../store/turn-reads';

export type AgentNames = Map<string, Pick<Extract<StoredSpan, { kind: 'agent' }>, 'role' | 'name'>>;

export function presentTurn(turn: Turn<TextRef>, prompt: string | undefined): TurnSummary {
  return {
    ...turnAt(turn, Date.now()),
    prompt: prompt ?? null,
    promptExpired: (turn.prompt !== null && prompt === undefined) || undefined,
    durationMs: turn.end - turn.start,
  };
}

/** With a preview of each prompt. */
export async function presentTurns(stored: readonly StoredTurn[], texts: Texts): Promise<TurnSummary[]> {
  const prompts = await texts.excerpts(
    stored.flatMap(({ keys }) => keys),
    stored.flatMap(({ turn }) => turn.prompt ?? []),
  );
  return stored.map(({ turn }) => {
    const prompt = turn.prompt === null ? undefined : prompts.get(turn.prompt);
    return presentTurn(turn, prompt && cutText(prompt, PREVIEW_LENGTH));
  });
}

/** `turns` are all of one session, in order, and `first` is the first as it is shown. */
export function presentSession(turns: readonly Turn<unknown>[], first: TurnSummary): SessionSummary {
  const now = Date.now();
  const latest = turns.at(-1)!;
  const { llmCalls, toolCalls, toolErrors, apiErrors, errors, tokens, costUsd, costEstimated, costPartial, partial } =
    turns.map((turn): Rollup => turnAt(turn, now)).reduce(addRollups);
  const running = turns.some((turn) => statusOf(turn.outcome, turn.end, now) === 'running');
  return {
    id: latest.sessionId,
    vendor: latest.vendor,
    version: latest.version,
    user: latest.user,
    team: latest.team,
    repository: latest.repository,
    branch: latest.branch,
    start: turns[0]!.start,
    end: turns.reduce((end, turn) => Math.max(end, turn.end), 0),
    status: running ? 'running' : statusOf(latest.outcome, latest.end, now),
    prompt: first.prompt,
    promptExpired: first.promptExpired,
    turnCount: turns.length,
    subagents: turns.reduce((sum, turn) => sum + turn.subagents, 0),
    ...{ llmCalls, toolCalls, toolErrors, apiErrors, errors, tokens, costUsd, costEstimated, costPartial, partial },
  };
}

/** Completes freshly read spans in place. `agents` must hold each span's agent. */
export function presentSpans(
  spans: StoredSpan[],
  turn: Turn<TextRef>,
  agents: AgentNames,
  texts: Map<TextRef, string>,
): Span[] {
  const now = Date.now();
  const abandoned = statusOf(turn.outcome, turn.end, now) === 'abandoned';
  return spans.map((stored) => {
    if (abandoned && stored.kind === 'agent') markPartial(stored);
    const fields = stored as Partial<Record<TextField, string | null>>;
    const span = stored as Span;
    for (const field of TEXT_FIELDS) {
      const ref = fields[field] as TextRef | null | undefined;
      if (!ref) continue;
      const text = texts.get(ref);
      fields[field] = text ?? (field === 'prompt' || field === 'input' || field === 'result' ? null : undefined);
      if (text === undefined) span.textExpired = true;
      else if (text.length < textLength(ref)) (span.cut ??= {})[field] = textLength(ref);
    }
    span.status = statusOf(span.outcome, turn.end, now);
    span.attributes = tagsOf(turn, agents.get(span.agentId), span);
    return span;
  });
}

function tagsOf(turn: Turn<TextRef>, agent: ReturnType<AgentNames['get']>, span: Span): Tags {
  return {
    'agent.vendor': turn.vendor,
    'session.id': turn.sessionId,
    'agent.turn.id': turn.id,
    'agent.role': agent?.role ?? 'main',
    'gen_ai.agent.name': agent?.name ?? turn.vendor,
    'evalkit.attribution': span.attribution,
  };
}
