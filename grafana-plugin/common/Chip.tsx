import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Badge, useStyles2, type BadgeProps } from '@grafana/ui';
import type { ReactElement } from 'react';

/** A badge that is grey unless given a colour. Grafana's own grey text is too faint to read in the light theme. */
export function Chip({ color, ...badge }: Partial<BadgeProps> & Pick<BadgeProps, 'text'>): ReactElement {
  const readable = useStyles2(getStyle);
  return <Badge {...badge} color={color ?? 'darkgrey'} className={color ? undefined : readable} />;
}

function getStyle({ colors }: GrafanaTheme2): string {
  return css({ color: colors.text.primary });
}
