import type { Span, TurnReply } from '../../../schema/api';
import { formatCost, formatCount, formatDuration, formatTokens, plural } from '../../../schema/format';
import { TOKEN_KINDS, totalTokens, type Rollup } from '../../../schema/rollup';
import { cutText } from '../../record/text';
import { printable } from '../terminal';

const MAX_EXCERPT = 72;
/** Deeper rows are indented no further, so that output grows only with the number of rows. */
const MAX_INDENT = 120;
const TOKEN_LABELS = { input: 'input', output: 'output', cacheRead: 'cache read', cacheWrite: 'cache write' };

type Part = string | false | null | undefined;

const joined = (...parts: Part[]): string => printable(parts.filter(Boolean).join(' · '));

function excerpt(text: string | null | undefined): string {
  const line = printable(text ?? '');
  return line.length > MAX_EXCERPT ? `${cutText(line, MAX_EXCERPT - 1)}…` : line;
}

function costOf({ costUsd, costEstimated }: Pick<Rollup, 'costUsd' | 'costEstimated'>): Part {
  return costUsd !== null && `${costEstimated ? '~' : ''}${formatCost(costUsd)}`;
}

function figuresOf(rollup: Rollup): Part[] {
  const tokens = totalTokens(rollup.tokens);
  return [
    rollup.llmCalls === null ? 'model calls unknown' : plural(rollup.llmCalls, 'model call'),
    plural(rollup.toolCalls, 'tool'),
    tokens === null ? 'tokens unknown' : `${formatTokens(tokens)} tokens`,
    costOf(rollup) || 'cost unknown',
    rollup.errors > 0 && plural(rollup.errors, 'error'),
    rollup.partial ? 'partial' : rollup.costPartial && 'cost is partial',
  ];
}

/** A tool's first argument is mostly the one that tells: the command, the path or the pattern. */
function firstArgument(input: string | null): string | null {
  const quoted = /^\{[^:]*:\s*"((?:[^"\\]|\\.){1,200})/.exec(input ?? '')?.[1];
  return quoted?.replace(/\\(["\\nt])/g, (_, escaped: string) => (/[nt]/.test(escaped) ? ' ' : escaped)) ?? input;
}

function rowOf(span: Span): string {
  const ending = [
    span.end !== null && formatDuration(span.end - span.start),
    span.status !== 'ok' && span.status.toUpperCase(),
  ];
  if (span.kind === 'tool_call') {
    return joined(
      `${span.name} ${excerpt(span.editedFile ?? span.description ?? firstArgument(span.input))}`.trim(),
      ...ending,
    );
  }
  if (span.kind === 'llm_call') {
    const tokens = span.tokens && totalTokens(span.tokens);
    const retried = span.failedAttempts > 0 && plural(span.failedAttempts, 'failed attempt');
    return joined(span.name, tokens !== null && `${formatTokens(tokens)} tokens`, costOf(span), retried, ...ending);
  }
  const link =
    span.role === 'subagent' &&
    span.attribution !== 'native' &&
    (span.attribution === 'hooks' ? 'linked by ids' : 'link inferred');
  return joined(`[${span.role}] ${span.name}`, ...figuresOf(span.rollup), ...ending, link);
}

/** `spans` are in tree order. */
function treeOf(spans: readonly Span[]): string[] {
  const lastChild = new Map(spans.map((span) => [span.parentId, span.id]));
  const indents = new Map<string | null, string>();
  return spans.map((span) => {
    const indent = indents.get(span.parentId);
    const last = lastChild.get(span.parentId) === span.id;
    indents.set(span.id, indent === undefined ? '' : (indent + (last ? '   ' : '│  ')).slice(0, MAX_INDENT));
    return (indent === undefined ? '' : indent + (last ? '└─ ' : '├─ ')) + rowOf(span);
  });
}

export function renderTurn(turn: TurnReply): string {
  const { position, tokens } = turn;
  const reply = turn.spans[0]?.result;
  const kinds = TOKEN_KINDS.map(
    (kind) => `${tokens[kind] === null ? 'unknown' : formatCount(tokens[kind])} ${TOKEN_LABELS[kind]}`,
  );
  const lines = [
    joined(
      `Turn ${position.index} of ${position.of} in session ${turn.sessionId}`,
      `${turn.vendor} ${turn.version ?? ''}`,
    ),
    joined(turn.id, new Date(turn.start).toISOString(), formatDuration(turn.durationMs), turn.status),
    '',
    `Prompt  ${turn.prompt === null ? 'Not exported by the agent' : excerpt(turn.prompt)}`,
    ...(reply ? [`Reply   ${excerpt(reply)}`] : []),
    '',
    treeOf(turn.spans).join('\n'),
    '',
    `Total   ${joined(...figuresOf(turn), turn.costEstimated && '~ is an estimate')}`,
    `Tokens  ${joined(...kinds)}`,
    ...turn.gaps.map((gap) => `Note    ${printable(gap.message)}`),
  ];
  return lines.join('\n');
}
