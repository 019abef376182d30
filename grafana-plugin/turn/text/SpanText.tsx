import { useMemo, type ReactElement } from 'react';
import type { Unexported } from '../../../schema/api';
import { formatCount } from '../../../schema/format';
import { NotExported } from '../../common/Figures';
import { statusLabel } from '../../common/StatusBadge';
import { isObject, parseArguments } from '../model/arguments';
import { diffOf } from '../model/edits';
import { hasFailed, type ShownSpan } from '../model/scope';
import { useTurn, useWholeSpan } from '../state/context';
import { useCommonStyles } from '../styles';
import { Clamp, Code, Diff, KeyValues } from './blocks';
import { Markdown } from './Markdown';

type Field = 'prompt' | 'input' | 'result' | 'error';

interface Props {
  span: ShownSpan;
  field: Field;
  /** Where a text is absent again and again, how to turn it on goes in a tooltip. */
  terse?: boolean;
}

function textOf(span: Partial<Record<Field, string | null>>, field: Field): string | null {
  return span[field] ?? null;
}

function unexported({ span, field }: Props): Unexported {
  // A subagent's task is an argument of the call that launched it.
  if (field === 'prompt' && span.parentId === null) return 'prompt';
  if (field === 'prompt' || field === 'input') return 'toolInput';
  return span.kind === 'tool_call' ? 'toolResult' : 'reply';
}

/** Why there is no text. It blames the export only when nothing else explains it. */
function Absent(props: Props): ReactElement {
  const { span, field, terse } = props;
  const common = useCommonStyles();
  const { turn } = useTurn();
  const note = (text: string): ReactElement => <span className={common.note}>{text}</span>;
  if (span.textExpired) return note('The text has passed its retention time and was dropped.');
  if (field === 'result' && span.kind === 'agent' && span.findings?.some(({ kind }) => kind === 'subagent-empty'))
    return note('It ended without a reply.');
  if (field === 'result' && span.status === 'running') return note('Still running…');
  if (field === 'result' && span.kind !== 'tool_call' && span.status !== 'ok' && span.status !== 'unknown') {
    return note(`${statusLabel(span.status)}, with no reply.`);
  }
  if (field === 'result' && span.kind === 'tool_call' && span.status === 'abandoned')
    return note('Abandoned, with no result.');
  return (
    <>
      {terse && span.kind === 'tool_call' && note('Result: ')}
      <NotExported explain={!terse} field={unexported(props)} vendor={turn.vendorInfo} />
    </>
  );
}

function Arguments({ input, writesFile }: { input: string; writesFile: boolean }): ReactElement {
  const diff = useMemo(() => diffOf(input, writesFile), [input, writesFile]);
  const values = useMemo(() => parseArguments(input), [input]);
  if (diff.length) return <Diff lines={diff} />;
  return isObject(values) && Object.keys(values).length ? <KeyValues values={values} /> : <Code text={input} />;
}

/** One of a span's texts, in the form that suits it, or the reason why there is none. */
export function SpanText({ span, field, terse }: Props): ReactElement {
  const common = useCommonStyles();
  const text = textOf(span, field);
  if (text === null) return <Absent span={span} field={field} terse={terse} />;
  if (!text.trim()) return <span className={common.note}>Empty.</span>;
  if (field === 'prompt') return <div style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>{text}</div>;
  if (field === 'error') return <Code failed text={text} />;
  if (span.kind !== 'tool_call') return <Markdown text={text} />;
  if (field === 'input') return <Arguments input={text} writesFile={span.editedFile !== undefined} />;
  return <Code text={text} failed={hasFailed(span)} />;
}

function Fetched({ span, field, terse, wanted }: Props & { wanted: boolean }): ReactElement {
  const common = useCommonStyles();
  const { whole, error } = useWholeSpan(span, wanted);
  const length = whole.cut?.[field];
  return (
    <>
      <SpanText span={whole} field={field} terse={terse} />
      {length !== undefined && (
        <div className={error ? common.failure : common.note}>
          Cut short; the whole text has {formatCount(length)} characters. {error?.message}
        </div>
      )}
    </>
  );
}

/** The start of a text. *Show all* gives the rest, and fetches it if it was cut. */
export function Excerpt({ span, field, terse, height }: Props & { height: number }): ReactElement {
  const cut = span.cut?.[field] !== undefined;
  // Half of an edit's arguments would make a false diff.
  const isEdit = field === 'input' && span.kind === 'tool_call' && span.editedFile !== undefined;
  return (
    <Clamp height={height} more={cut}>
      {(open) => <Fetched span={span} field={field} terse={terse} wanted={cut && (open || isEdit)} />}
    </Clamp>
  );
}
