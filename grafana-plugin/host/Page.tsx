import { css } from '@emotion/css';
import { PageLayoutType, type GrafanaTheme2 } from '@grafana/data';
import type { PluginPageProps } from '@grafana/runtime';
import { Stack, Text, useStyles2 } from '@grafana/ui';
import { useEffect, type ReactElement } from 'react';
import { appMeta, useSection } from './navigation';
import { TOP_BAR_HEIGHT } from './TopBar';

/** Stands in for the frame that Grafana draws around a `PluginPage`. Only its standard layout has a heading. */
export function Page(props: PluginPageProps): ReactElement {
  const { pageNav, renderTitle, actions, info, children, layout = PageLayoutType.Standard } = props;
  const styles = useStyles2(getStyles);
  const section = useSection();
  const title = pageNav?.text ?? section?.name ?? appMeta.name;
  const subTitle = props.subTitle ?? pageNav?.subTitle;
  useEffect(() => void (document.title = `${title} - ${appMeta.name}`), [title]);

  return (
    <main className={styles[layout]}>
      {layout === PageLayoutType.Standard && (
        <div className={styles.heading}>
          <Stack alignItems="center" justifyContent="space-between" wrap="wrap" gap={2}>
            {renderTitle ? renderTitle(title) : <Text element="h1">{title}</Text>}
            {info?.map(({ label, value }) => (
              <div key={label}>
                {label}: {value}
              </div>
            ))}
            <Stack alignItems="center">{actions}</Stack>
          </Stack>
          {subTitle && <div className={styles.subTitle}>{subTitle}</div>}
        </div>
      )}
      {layout === PageLayoutType.Standard ? <div className={styles.content}>{children}</div> : children}
    </main>
  );
}

type StyleName = PageLayoutType | 'heading' | 'subTitle' | 'content';

function getStyles({ colors, spacing }: GrafanaTheme2): Partial<Record<StyleName, string>> {
  const page = css({ display: 'flex', flexDirection: 'column', minHeight: `calc(100vh - ${TOP_BAR_HEIGHT}px)` });
  return {
    [PageLayoutType.Standard]: css(page, { padding: spacing(3, 4), background: colors.background.primary }),
    [PageLayoutType.Canvas]: css(page, { padding: spacing(2) }),
    [PageLayoutType.Custom]: page,
    heading: css({ display: 'flex', flexDirection: 'column', gap: spacing(1), marginBottom: spacing(2) }),
    subTitle: css({ color: colors.text.secondary }),
    content: css({ flexGrow: 1 }),
  };
}
