import { css, cx } from '@emotion/css';
import { Button, Checkbox, Icon, Input } from '@grafana/ui';
import { useMemo, useState, type ReactElement, type ReactNode, type RefObject } from 'react';
import { formatCount, plural } from '../../../schema/format';
import { failuresIn } from '../model/labels';
import { useTurn } from '../state/context';
import { listOf, toggleIn } from '../state/view';
import { themedStyles, useCommonStyles } from '../styles';
import { subagentTypes } from './rows';
import type { WaterfallState } from './use-waterfall';

/** Further types wait behind a button, unless they are chosen. */
const MAX_CHIPS = 8;

interface Props {
  waterfall: WaterfallState;
  findBox: RefObject<HTMLInputElement>;
  /** Gives the keyboard back to the rows. */
  onLeaveFind: () => void;
}

function Find({ waterfall: { matches, stepTo }, findBox, onLeaveFind }: Props): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { view, changeView } = useTurn();
  const position = matches.findIndex(({ span }) => span.id === view.span) + 1;
  const count = position
    ? `${formatCount(position)} of ${formatCount(matches.length)}`
    : `${formatCount(matches.length)} found`;
  return (
    <>
      <Input
        ref={findBox}
        className={styles.find}
        aria-label="Find in the turn"
        placeholder="Find"
        prefix={<Icon name="search" />}
        value={view.find}
        onChange={(event) => changeView({ find: event.currentTarget.value })}
        onKeyDown={(event) => {
          if (event.key === 'Enter') stepTo(matches, event.shiftKey ? -1 : 1);
          if (event.key !== 'Escape') return;
          event.stopPropagation();
          onLeaveFind();
        }}
      />
      <span role="status" className={cx(common.note, styles.status)}>
        {view.find.trim() && count}
      </span>
    </>
  );
}

function FocusChips({ waterfall: { unfocused } }: Pick<Props, 'waterfall'>): ReactElement | null {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { scope, view, changeView } = useTurn();
  const types = useMemo(() => [...subagentTypes(scope)], [scope]);
  const [all, setAll] = useState(false);
  const focus = new Set(listOf(view.focus));
  const shown = types.filter(([type], i) => all || i < MAX_CHIPS || focus.has(type));
  const failures = failuresIn(unfocused);
  if (!types.length) return null;
  return (
    <div role="group" aria-label="Focus" className={styles.chips}>
      <span className={common.note}>Focus</span>
      {shown.map(([type, count]) => {
        const chosen = focus.has(type);
        return (
          <Button
            key={type}
            size="sm"
            className={styles.chip}
            variant={chosen ? 'primary' : 'secondary'}
            fill={chosen ? 'solid' : 'outline'}
            aria-pressed={chosen}
            onClick={() => changeView({ focus: toggleIn(view.focus, [type]) }, 'push')}
          >
            {`${type} ×${formatCount(count)}`}
          </Button>
        );
      })}
      {(all || shown.length < types.length) && (
        <Button size="sm" fill="text" onClick={() => setAll(!all)}>
          {all ? 'Fewer' : `${formatCount(types.length - shown.length)} more`}
        </Button>
      )}
      {unfocused.rows > 0 && (
        <span className={failures ? common.failure : common.note}>
          {plural(unfocused.rows, 'row')} hidden{failures && `, with ${failures}`}
        </span>
      )}
    </div>
  );
}

export function Toolbar({ children, ...props }: Props & { children: ReactNode }): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { scope, view, changeView } = useTurn();
  const { failures, actions } = props.waterfall;
  return (
    <div className={cx(common.toolbar, styles.toolbar)}>
      <Find {...props} />
      {scope.agents.length > 1 && (
        <>
          <Button size="sm" variant="secondary" onClick={() => changeView({ agents: 'collapsed', toggled: '' })}>
            Collapse agents
          </Button>
          <Button size="sm" variant="secondary" onClick={() => changeView({ agents: '', toggled: '' })}>
            Expand agents
          </Button>
        </>
      )}
      {failures.length > 0 && (
        <Button size="sm" variant="destructive" fill="outline" icon="arrow-down" onClick={actions.nextError}>
          Next error
        </Button>
      )}
      <Checkbox
        label="Show logs inline"
        value={view.logs === 'inline'}
        onChange={() => changeView({ logs: view.logs ? '' : 'inline' })}
      />
      {children}
      <span className={common.grow} />
      <FocusChips waterfall={props.waterfall} />
    </div>
  );
}

const useStyles = themedStyles(({ shape, spacing }) => ({
  toolbar: css({ maxHeight: '40%', flexShrink: 0, overflowY: 'auto' }),
  find: css({ width: 150, height: 26 }),
  status: css({ '&:empty': { position: 'absolute' } }),
  chips: css({ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: spacing(0.75), minWidth: 0 }),
  chip: css({ maxWidth: 240, borderRadius: shape.radius.pill }),
}));
