import { css } from '@emotion/css';
import { themedStyles } from '../styles';

export const useEvaluationStyles = themedStyles(({ colors, shape, spacing, typography }) => ({
  stack: css({ display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: spacing(1), overflowWrap: 'anywhere' }),
  card: css({
    display: 'grid',
    gridTemplateColumns: 'minmax(0, 1fr)',
    gap: spacing(0.5),
    padding: spacing(1, 1.5),
    border: `1px solid ${colors.border.weak}`,
    borderRadius: shape.radius.default,
    overflowWrap: 'anywhere',
  }),
  said: css({ whiteSpace: 'pre-wrap' }),
  table: css({
    width: '100%',
    tableLayout: 'fixed',
    fontVariantNumeric: 'tabular-nums',
    ...typography.bodySmall,
    th: { color: colors.text.secondary, fontWeight: typography.fontWeightRegular, verticalAlign: 'bottom' },
    'th, td': { padding: spacing(0.5, 0), borderBottom: `1px solid ${colors.border.weak}` },
    'th:not(:first-of-type)': { width: spacing(13) },
    'tr > :not(:first-of-type)': { paddingLeft: spacing(1), textAlign: 'right' },
  }),
}));
