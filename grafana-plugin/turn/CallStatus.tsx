import type { ReactElement } from 'react';
import { plural } from '../../schema/format';
import { statusLabel } from '../common/StatusBadge';
import { hasFailed, type ShownSpan } from './model/scope';
import { useCommonStyles } from './styles';

/** How a call went, in a word or two, unless it simply succeeded. */
export function CallStatus({ span }: { span: ShownSpan }): ReactElement | null {
  const common = useCommonStyles();
  const attempts = span.kind === 'llm_call' ? span.failedAttempts : 0;
  const words = [
    span.status !== 'ok' && span.status !== 'unknown' && statusLabel(span.status),
    span.status === 'error'
      ? attempts > 1 && plural(attempts, 'attempt')
      : attempts > 0 && plural(attempts, 'failed attempt'),
  ].filter(Boolean);
  if (!words.length) return null;
  return (
    <span className={hasFailed(span) ? common.failure : common.note} style={{ whiteSpace: 'nowrap' }}>
      {words.join(', ')}
    </span>
  );
}
