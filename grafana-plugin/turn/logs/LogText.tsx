import { css } from '@emotion/css';
import type { ReactElement } from 'react';
import type { LogLine } from '../../../schema/api';

import { oneLine } from '../model/labels';
import { useTurn } from '../state/context';
import { themedStyles, useCommonStyles } from '../styles';
import { KeyValues } from '../text/blocks';

const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** The body, unless it only repeats the name; then the attributes, with ids and stamps, whose names have dots, last. */
function gistOf({ name, body, attributes }: LogLine): string {
  const said = body === null || asText(body).endsWith(name) ? [] : [asText(body)];
  const pairs = Object.entries(attributes)
    .sort(([a], [b]) => Number(/\.|_id$/.test(a)) - Number(/\.|_id$/.test(b)))
    .map(([key, value]) => `${key}=${oneLine(asText(value))}`);
  return oneLine([...said, ...pairs].join(' '));
}

/** A log record on one line. `agent` names whose it is, where that is not plain. */
export function LogText({ log, agent }: { log: LogLine; agent?: string }): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const offset = log.time - useTurn().scope.root.start;
  return (
    <span className={common.code}>
      <span className={styles.time}>{(offset < 0 ? '−' : '+') + (Math.abs(offset) / 1000).toFixed(3)}s</span>{' '}
      <span className={styles.level} data-level={log.level}>
        {log.level}
      </span>{' '}
      {agent && <span className={styles.quiet}>{agent} </span>}
      {log.name} <span className={styles.quiet}>{gistOf(log)}</span>
    </span>
  );
}

export function LogFields({ log: { time, level, body, attributes } }: { log: LogLine }): ReactElement {
  return (
    <>
      <KeyValues values={{ Time: new Date(time).toISOString(), Level: level, Body: body ?? undefined }} />
      <KeyValues values={attributes} />
    </>
  );
}

const useStyles = themedStyles(({ colors }) => ({
  time: css({ display: 'inline-block', minWidth: '8ch', color: colors.text.secondary, textAlign: 'right' }),
  level: css({
    display: 'inline-block',
    minWidth: '5ch',
    color: colors.text.secondary,
    '&[data-level=error]': { color: colors.error.text },
    '&[data-level=warn]': { color: colors.warning.text },
  }),
  quiet: css({ color: colors.text.secondary }),
}));
