import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { useStyles2 } from '@grafana/ui';
import type { ShownAgent } from './model/scope';

/** Makes a hook that gives these class names for the present theme. */
export function themedStyles<Name extends string>(
  getStyles: (theme: GrafanaTheme2) => Record<Name, string>,
): () => Record<Name, string> {
  return function useThemedStyles() {
    return useStyles2(getStyles);
  };
}

export const ONE_LINE = { overflow: 'hidden', textOverflow: 'ellipsis', whiteSpace: 'nowrap', minWidth: 0 } as const;

export const useCommonStyles = themedStyles(({ colors, spacing, typography }) => ({
  /** Takes the room that is left in a flex column, and scrolls. */
  scroller: css({ flex: 1, minHeight: 0, overflow: 'auto', position: 'relative', outlineOffset: -2 }),
  column: css({ display: 'flex', flexDirection: 'column', flex: 1, minWidth: 0, minHeight: 0 }),
  line: css({ display: 'flex', alignItems: 'center', gap: spacing(1), minWidth: 0 }),
  toolbar: css({
    display: 'flex',
    flexWrap: 'wrap',
    alignItems: 'center',
    gap: spacing(1),
    padding: spacing(1),
    borderBottom: `1px solid ${colors.border.weak}`,
  }),
  grow: css(ONE_LINE, { flex: 1 }),
  name: css(ONE_LINE, { fontWeight: typography.fontWeightMedium }),
  note: css({ color: colors.text.secondary, fontSize: typography.bodySmall.fontSize }),
  failure: css({ color: colors.error.text, fontSize: typography.bodySmall.fontSize }),
  code: css({ fontFamily: typography.fontFamilyMonospace, fontSize: typography.bodySmall.fontSize }),
}));

/** No red, which is kept for failures. */
const SUBAGENT_COLORS = ['purple', 'green', 'orange', '#35b3c4', '#d96bb4', 'dark-yellow'];

/** A colour for each type of subagent in a turn. It is the same in every drill-in of that turn. */
export function agentColors(theme: GrafanaTheme2, types: readonly string[]): (agent: ShownAgent) => string {
  return ({ role, name }) => {
    if (role === 'system') return theme.colors.text.secondary;
    const color = role === 'main' ? 'blue' : SUBAGENT_COLORS[types.indexOf(name) % SUBAGENT_COLORS.length];
    return theme.visualization.getColorByName(color ?? 'purple');
  };
}
