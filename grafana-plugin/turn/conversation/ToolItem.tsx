import { css, cx } from '@emotion/css';
import { Icon } from '@grafana/ui';
import { useMemo, type ReactElement } from 'react';
import { formatDuration } from '../../../schema/format';
import { NotExported } from '../../common/Figures';
import { AttributionTag } from '../agents/AgentParts';
import { CallStatus } from '../CallStatus';
import { diffOf } from '../model/edits';
import { spanExcerpt } from '../model/labels';
import { hasFailed, type ShownTool } from '../model/scope';
import { useTurn } from '../state/context';
import { themedStyles, useCommonStyles } from '../styles';
import { Excerpt } from '../text/SpanText';
import { ShowSpan } from './ShowSpan';

/** `launches` leaves the result to the subagent's card, which follows. */
export function ToolItem({ tool, launches }: { tool: ShownTool; launches: boolean }): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { turn, durationOf } = useTurn();
  const { input, editedFile, error, result } = tool;
  const isEdit = useMemo(
    () => input !== null && diffOf(input, editedFile !== undefined).length > 0,
    [input, editedFile],
  );
  const [excerpt, duration, failed] = [spanExcerpt(tool), durationOf(tool), hasFailed(tool)];
  // A failure's message is often its result too, and is shown once.
  const showsError = !!error && !result?.includes(error.trim());
  const showsResult = showsError ? result !== null && !error.includes(result.trim()) : failed || !launches;
  return (
    <div>
      <div className={common.line}>
        <Icon
          name={failed ? 'exclamation-circle' : launches ? 'sitemap' : isEdit ? 'pen' : 'brackets-curly'}
          className={failed ? common.failure : common.note}
        />
        <span className={cx(common.name, styles.name)}>{tool.name}</span>
        <span className={cx(common.grow, common.code)} title={excerpt}>
          {excerpt ||
            (input === null && !tool.textExpired && <NotExported field="toolInput" vendor={turn.vendorInfo} />)}
        </span>
        {tool.transcript === 'step' && <AttributionTag span={tool} />}
        <CallStatus span={tool} />
        {duration !== null && <span className={cx(common.note, styles.name)}>{formatDuration(duration)}</span>}
        <ShowSpan span={tool} />
      </div>
      <div className={styles.body}>
        {isEdit && <Excerpt span={tool} field="input" height={220} />}
        {showsError && <Excerpt span={tool} field="error" height={100} />}
        {showsResult && <Excerpt span={tool} field="result" terse height={failed ? 120 : 84} />}
      </div>
    </div>
  );
}

const useStyles = themedStyles(({ spacing }) => ({
  name: css({ flexShrink: 0, maxWidth: '40%' }),
  body: css({
    display: 'grid',
    gridTemplateColumns: 'minmax(0, 1fr)',
    gap: spacing(0.5),
    margin: spacing(0.25, 0, 0, 3),
  }),
}));
