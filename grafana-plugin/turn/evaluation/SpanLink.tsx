import { css, cx } from '@emotion/css';
import { TextLink } from '@grafana/ui';
import type { ReactElement } from 'react';
import { turnPath } from '../../common/links';
import { withParams } from '../../common/params';
import { spanExcerpt, spanTitle } from '../model/labels';
import { useTurn } from '../state/context';
import { ONE_LINE, themedStyles, useCommonStyles } from '../styles';

/** Names a span, and shows it in the waterfall. */
export function SpanLink({ id }: { id: string }): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { turn, scope, showSpan } = useTurn();
  const span = scope.byId.get(id)?.span;
  if (!span) {
    return (
      <TextLink variant="bodySmall" inline={false} href={withParams(turnPath(turn.id), { tab: 'waterfall', span: id })}>
        A span outside this subagent
      </TextLink>
    );
  }
  const label = `${spanTitle(span)} ${spanExcerpt(span)}`.trim();
  return (
    <button
      type="button"
      className={cx(common.code, styles.link)}
      title={label}
      aria-label={`Show span: ${label}`}
      onClick={() => showSpan(id)}
    >
      {label}
    </button>
  );
}

const useStyles = themedStyles(({ colors }) => ({
  link: css(ONE_LINE, {
    display: 'block',
    maxWidth: 'min(100%, 64ch)',
    padding: 0,
    border: 0,
    background: 'none',
    color: colors.text.link,
    textAlign: 'left',
    '&:hover': { textDecoration: 'underline' },
  }),
}));
