import { css, cx } from '@emotion/css';
import type { ReactElement, ReactNode } from 'react';
import { themedStyles, useCommonStyles } from './styles';

/** Content with a pane on its right or, where there is no room for that, below it. */
export function Split({
  aside,
  wide,
  children,
}: {
  aside?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  return (
    <div className={cx(common.column, styles.container)}>
      <div className={styles.split}>
        <div className={common.column}>{children}</div>
        {aside && (
          <div className={styles.aside} data-wide={wide || undefined}>
            {aside}
          </div>
        )}
      </div>
    </div>
  );
}

const useStyles = themedStyles(({ colors }) => {
  const [border, narrow] = [`1px solid ${colors.border.weak}`, '@container (max-width: 800px)'];
  return {
    container: css({ containerType: 'inline-size' }),
    split: css({ display: 'flex', flex: 1, minHeight: 0, [narrow]: { flexDirection: 'column' } }),
    aside: css({
      display: 'flex',
      flex: '0 0 clamp(280px, 25%, 380px)',
      minWidth: 0,
      minHeight: 0,
      borderLeft: border,
      '&[data-wide]': { flexBasis: 'clamp(320px, 36%, 680px)' },
      [narrow]: { '&, &[data-wide]': { flexBasis: '38%' }, borderLeft: 0, borderTop: border },
    }),
  };
});
