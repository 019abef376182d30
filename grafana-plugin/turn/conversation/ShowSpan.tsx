import { css } from '@emotion/css';
import { Button } from '@grafana/ui';
import type { ReactElement } from 'react';
import { spanTitle } from '../model/labels';
import type { ShownSpan } from '../model/scope';
import { useTurn } from '../state/context';

const quiet = css({ flexShrink: 0 });

export function ShowSpan({ span }: { span: ShownSpan }): ReactElement {
  const { showSpan } = useTurn();
  return (
    <Button
      className={quiet}
      size="sm"
      variant="secondary"
      fill="text"
      aria-label={`Show span: ${spanTitle(span)}`}
      onClick={() => showSpan(span.id)}
    >
      Show span
    </Button>
  );
}
