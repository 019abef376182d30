import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { IconButton, Link, useStyles2, useTheme2 } from '@grafana/ui';
import type { ReactElement } from 'react';
import { appMeta, sections, useSection } from './navigation';
import { setTheme } from './theme';

export const TOP_BAR_HEIGHT = 40;

export function TopBar(): ReactElement {
  const styles = useStyles2(getStyles);
  const current = useSection();
  const otherTheme = useTheme2().isDark ? 'light' : 'dark';
  return (
    <header className={styles.bar}>
      <span className={styles.brand}>
        <img src={`${appMeta.baseUrl}/${appMeta.info.logos.small}`} alt="" width={22} height={22} />
        {appMeta.name}
      </span>
      <nav aria-label="Main" className={styles.nav}>
        {sections.map((section) => (
          <Link key={section.name} href={section.path} aria-current={section === current ? 'page' : undefined}>
            {section.name}
          </Link>
        ))}
      </nav>
      <IconButton name="palette" tooltip={`Switch to the ${otherTheme} theme`} onClick={() => setTheme(otherTheme)} />
    </header>
  );
}

function getStyles({ colors, spacing, typography }: GrafanaTheme2): Record<'bar' | 'brand' | 'nav', string> {
  return {
    bar: css({
      display: 'flex',
      alignItems: 'center',
      gap: spacing(3),
      height: TOP_BAR_HEIGHT,
      padding: spacing(0, 3, 0, 4),
      background: colors.background.primary,
      borderBottom: `1px solid ${colors.border.weak}`,
    }),
    brand: css({ display: 'flex', alignItems: 'center', gap: spacing(1), fontWeight: typography.fontWeightMedium }),
    nav: css({
      display: 'flex',
      flexGrow: 1,
      alignSelf: 'stretch',
      a: { display: 'flex', alignItems: 'center', padding: spacing(0, 1.5), color: colors.text.secondary },
      'a:hover': { color: colors.text.primary },
      'a[aria-current]': {
        color: colors.text.primary,
        background: `${colors.gradients.brandHorizontal} bottom / 100% 2px no-repeat`,
      },
    }),
  };
}
