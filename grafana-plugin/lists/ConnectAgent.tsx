import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { ClipboardButton, Stack, Text, useStyles2 } from '@grafana/ui';
import type { ReactElement } from 'react';
import { Empty } from '../common/states';

const COMMANDS = {
  'turntree install': 'Connects the agents on your machine. Start a new session afterwards.',
  'turntree import': 'Brings in the sessions that they have already saved.',
  'turntree doctor': 'Says why, if nothing arrives.',
};

/** What an empty store shows. */
export function ConnectAgent(): ReactElement {
  const style = useStyles2(getStyle);
  return (
    <Empty title="Connect an agent">
      <Text color="secondary">No turn has arrived yet. The first one will show here by itself.</Text>
      <dl className={style}>
        {Object.entries(COMMANDS).map(([command, effect]) => (
          <div key={command}>
            <dt>
              <Stack alignItems="center">
                <code>{command}</code>
                <ClipboardButton
                  icon="copy"
                  size="sm"
                  variant="secondary"
                  aria-label={`Copy ${command}`}
                  getText={() => command}
                />
              </Stack>
            </dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
      <Text color="secondary">
        If the collector runs on another machine, add <code>--endpoint URL</code>.
      </Text>
    </Empty>
  );
}

function getStyle({ spacing, typography }: GrafanaTheme2): string {
  return css({
    display: 'grid',
    gap: spacing(1.5),
    '> div': { display: 'flex', alignItems: 'center', gap: spacing(2) },
    dd: { margin: 0 },
    code: { width: 170, padding: spacing(0.75, 1.5), fontSize: typography.body.fontSize },
  });
}
