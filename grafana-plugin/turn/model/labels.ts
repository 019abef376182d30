import { plural } from '../../../schema/format';
import type { Attribution } from '../../../schema/turn';
import { tellingArgument } from './arguments';
import type { Hidden, ShownAgent, ShownSpan } from './scope';

const LINE_LENGTH = 240;

/** The start of a text, on one line. */
export function oneLine(text: string | null | undefined): string {
  return (text ?? '').trimStart().slice(0, LINE_LENGTH).replace(/\s+/g, ' ').trimEnd();
}

/** `subagent:Explore`, `system:title`, or the main agent's name. */
export function agentTitle(agent: Pick<ShownAgent, 'role' | 'name'>): string {
  return agent.role === 'main' ? agent.name : `${agent.role}:${agent.name}`;
}

export function spanTitle(span: ShownSpan): string {
  return span.kind === 'agent' ? agentTitle(span) : span.name;
}

/** What follows the name in a row, to say what happened. */
export function spanExcerpt(span: ShownSpan): string {
  if (span.kind === 'agent') return oneLine(span.description ?? span.prompt);
  if (span.kind === 'llm_call') return oneLine(span.result ?? span.error);
  return oneLine(span.editedFile ?? (span.input === null ? span.description : tellingArgument(span.input)));
}

/** Tells apart agents of one type. */
export function agentCaption(agent: ShownAgent): string {
  const task = agent.role === 'subagent' && spanExcerpt(agent);
  return task ? `${agentTitle(agent)} · ${task}` : agentTitle(agent);
}

export const ATTRIBUTIONS: Record<Attribution, { label: string; meaning: string }> = {
  native: { label: 'native', meaning: "The agent's own telemetry names this row's parent." },
  hooks: { label: 'from hooks', meaning: 'Placed by ids in hooks or transcripts.' },
  inferred: { label: 'inferred', meaning: 'Placed by time or order alone, so it may be wrong.' },
};

export function evidenceOf(span: ShownSpan): string {
  return span.evidence ?? ATTRIBUTIONS[span.attribution].meaning;
}

/** `2 errors`, or nothing if no hidden row failed. */
export function failuresIn({ errors, otherFailures }: Hidden): string {
  return [
    errors && plural(errors, 'error'),
    otherFailures && plural(otherFailures, errors ? 'other failure' : 'failure'),
  ]
    .filter(Boolean)
    .join(' and ');
}
