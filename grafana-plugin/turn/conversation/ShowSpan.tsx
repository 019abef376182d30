import { css } from '@emotion/css';
import { Button } from '@grafana/ui';
import type { ReactElement } from 'react';
import { spanTitle } from '../model/labels';
import type { ShownSpan } from '../model/scope';
import { useTurn } from '../state/context';
import { themedStyles } from '../styles';

export function ShowSpan({ span }: { span: ShownSpan }): ReactElement {
  const styles = useStyles();
  const { changeView, showSpan } = useTurn();
  const show = (): void => {
    // So that Back returns to this item.
    changeView({ tab: 'conversation', span: span.id }, 'replace');
    showSpan(span.id);
  };
  return (
    <Button
      className={styles.quiet}
      size="sm"
      variant="secondary"
      fill="text"
      aria-label={`Show span: ${spanTitle(span)}`}
      onClick={show}
    >
      Show span
    </Button>
  );
}

const useStyles = themedStyles(({ colors, typography }) => ({
  quiet: css({ flexShrink: 0, color: colors.text.secondary, fontWeight: typography.fontWeightRegular }),
}));
