import { css, cx } from '@emotion/css';
import { IconButton } from '@grafana/ui';
import type { ReactElement } from 'react';
import type { LogLine } from '../../../schema/api';
import { StatusBadge } from '../../common/StatusBadge';
import { LogFields } from '../logs/LogText';
import { spanTitle } from '../model/labels';
import type { Node } from '../model/scope';
import { useSettled } from '../state/use-settled';
import { themedStyles, useCommonStyles } from '../styles';
import { SpanDetail } from './SpanDetail';

/** The selected row in full. */
export function DetailPane({ subject, onClose }: { subject: Node | LogLine; onClose: () => void }): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const isSpan = 'span' in subject;
  const id = isSpan ? subject.span.id : subject.id;
  const settled = useSettled(id) === id;
  return (
    <section aria-label="Span detail" className={common.column}>
      <div className={cx(common.toolbar, styles.heading)}>
        <h2 className={common.name}>{isSpan ? spanTitle(subject.span) : subject.name}</h2>
        {isSpan && <StatusBadge status={subject.span.status} />}
        <span className={common.grow} />
        <IconButton name="times" tooltip="Close the detail" onClick={onClose} />
      </div>
      <div key={id} tabIndex={0} className={cx(common.scroller, styles.body)}>
        {isSpan ? <SpanDetail node={subject} settled={settled} /> : <LogFields log={subject} />}
      </div>
    </section>
  );
}

const useStyles = themedStyles(({ spacing, typography }) => ({
  heading: css({ flexWrap: 'nowrap', paddingLeft: spacing(1.5), h2: { ...typography.h6, margin: 0 } }),
  body: css({
    display: 'flex',
    flexDirection: 'column',
    gap: spacing(1.5),
    padding: spacing(1.5),
    '> *': { flexShrink: 0 },
  }),
}));
