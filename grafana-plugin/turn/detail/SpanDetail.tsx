import type { ReactElement } from 'react';
import type { SourceRecord } from '../../../schema/api';
import { formatCount, formatDuration } from '../../../schema/format';
import { rollUp, TOKEN_KINDS } from '../../../schema/rollup';
import type { LlmSpan } from '../../../schema/turn';
import { Cost, NOT_EXPORTED } from '../../common/Figures';
import { ErrorState } from '../../common/states';
import { AgentFigures, Evidence, OpenAsTrace, ReportedTotals } from '../agents/AgentParts';
import { CallStatus } from '../CallStatus';
import { SpanRemarks } from '../evaluation/SpanRemarks';
import { agentTitle } from '../model/labels';
import { ownerOf, type Node, type ShownSpan } from '../model/scope';
import { useTurn, useWholeSpan } from '../state/context';
import { useCommonStyles } from '../styles';
import { Clamp, Code, Disclosure, KeyValues, Section } from '../text/blocks';
import { SpanText } from '../text/SpanText';

const TOKEN_NAMES = {
  input: 'Input tokens',
  output: 'Output tokens',
  cacheRead: 'Cache read tokens',
  cacheWrite: 'Cache write tokens',
};

const TEXT_TITLES = {
  agent: { prompt: 'Prompt', error: 'Error', result: 'Last message' },
  llm_call: { error: 'Error', result: 'Text' },
  tool_call: { input: 'Input', error: 'Error', result: 'Result' },
};

function Texts({ span }: { span: ShownSpan }): ReactElement | null {
  const common = useCommonStyles();
  if (span.kind === 'tool_call' && span.placeholder) return null;
  const titles = Object.entries(TEXT_TITLES[span.kind]) as ['prompt' | 'input' | 'error' | 'result', string][];
  // No result is missing from a model call that only asks for tools, or from a call whose error is its result.
  const hasResult = span.result !== null || (span.kind !== 'llm_call' && !span.error);
  const shown = titles.filter(([field]) => (field === 'error' ? span.error : field !== 'result' || hasResult));
  return (
    <>
      {span.kind === 'tool_call' && span.editedFile && <KeyValues values={{ File: span.editedFile }} />}
      {shown.map(([field, title]) => (
        <Section key={field} title={title}>
          <Clamp height={300}>{() => <SpanText span={span} field={field} />}</Clamp>
          {span.cut?.[field] && <span className={common.note}>Cut short until the whole text has loaded.</span>}
        </Section>
      ))}
      {span.transcript === 'text' && <span className={common.note}>Some of this text is from the transcript.</span>}
    </>
  );
}

function Usage({ call }: { call: LlmSpan }): ReactElement {
  const common = useCommonStyles();
  const { turn } = useTurn();
  const counts = TOKEN_KINDS.map((kind) => [kind, call.tokens?.[kind]] as const);
  const unused = call.outcome !== 'ok' && call.outcome !== 'unknown' && !call.tokens && call.costUsd === null;
  if (unused) return <span className={common.note}>The call has returned no usage.</span>;
  return (
    <Section title="Usage">
      <div>
        Cost <Cost rollup={rollUp([call])} vendor={turn.vendorInfo} />
      </div>
      <KeyValues
        values={Object.fromEntries(
          counts.map(([kind, count]) => [TOKEN_NAMES[kind], count == null ? NOT_EXPORTED : formatCount(count)]),
        )}
      />
    </Section>
  );
}

function attributesOf(span: ShownSpan): object {
  return {
    ...span.attributes,
    'Span id': span.transcript === 'step' ? undefined : span.id,
    "Vendor's id": span.nativeId,
    "Vendor's span id": span.nativeSpanId,
    Start: new Date(span.start).toISOString(),
    End: span.end === null ? undefined : new Date(span.end).toISOString(),
    ...(span.kind === 'llm_call' && { 'Response id': span.responseId }),
    ...(span.kind === 'agent' && {
      Transcript: span.transcriptPath,
      'agent.subagent.total_tokens': span.reported?.totalTokens ?? undefined,
      'agent.subagent.total_tool_uses': span.reported?.totalToolUses ?? undefined,
    }),
  };
}

function Records({ records }: { records: SourceRecord[] }): ReactElement {
  const common = useCommonStyles();
  return (
    <Section title="Source records">
      {!records.length && <span className={common.note}>None: this row follows from the rows around it.</span>}
      {records.map(({ id, source, name, content, resource }) => (
        <Disclosure key={id} summary={<span className={common.code}>{`${source}: ${name}`}</span>}>
          {() => <Code text={JSON.stringify({ content, resource }, null, 2)} />}
        </Disclosure>
      ))}
    </Section>
  );
}

/** `settled` is false while the reader is only passing over the row, and nothing is fetched until then. */
export function SpanDetail({ node, settled }: { node: Node; settled: boolean }): ReactElement {
  const common = useCommonStyles();
  const { scope, durationOf } = useTurn();
  const { whole: span, data, error, reload } = useWholeSpan(node.span, settled);
  const [owner, duration] = [ownerOf(node), durationOf(span)];
  const facts = [
    owner && `${span.kind === 'agent' ? 'Launched by' : 'Called by'} ${agentTitle(owner)}`,
    `${owner ? 'at' : 'At'} +${formatDuration(Math.max(span.start - scope.root.start, 0))}`,
    span.kind !== 'agent' && duration !== null && `for ${formatDuration(duration)}`,
  ];
  return (
    <>
      <div className={common.line}>
        <span className={common.note}>{facts.filter(Boolean).join(' ')}</span>
        {span.kind === 'llm_call' && span.failedAttempts > 0 && <CallStatus span={span} />}
        {span.kind === 'agent' && <OpenAsTrace agent={span} />}
      </div>
      <Evidence span={span} />
      {span.kind === 'agent' && <AgentFigures agent={span} />}
      {span.kind === 'agent' && <ReportedTotals agent={span} explain />}
      {error && <ErrorState error={error} title="Could not load the whole span" onRetry={reload} />}
      <SpanRemarks key={span.id} span={span} />
      <Texts span={span} />
      {span.kind === 'llm_call' && <Usage call={span} />}
      <Section title="Attributes">
        <KeyValues values={attributesOf(span)} />
      </Section>
      {data && <Records records={data.records} />}
    </>
  );
}
