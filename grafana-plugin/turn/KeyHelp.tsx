import { css } from '@emotion/css';
import { Modal } from '@grafana/ui';
import type { ReactElement } from 'react';
import { SHORTCUTS } from './state/keys';
import { themedStyles } from './styles';

const KEY_NAMES: Record<string, string> = {
  ArrowDown: '↓',
  ArrowUp: '↑',
  ArrowLeft: '←',
  ArrowRight: '→',
  Escape: 'Esc',
};

export function KeyHelp({ onDismiss }: { onDismiss: () => void }): ReactElement {
  const styles = useStyles();
  return (
    <Modal isOpen title="Keys in the waterfall" className={styles.modal} onDismiss={onDismiss}>
      <table className={styles.table}>
        <tbody>
          {Object.values(SHORTCUTS).map(({ keys, does }) => (
            <tr key={does}>
              <th scope="row">
                {keys.map((key) => (
                  <kbd key={key}>{KEY_NAMES[key] ?? key}</kbd>
                ))}
              </th>
              <td>{does}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Modal>
  );
}

const useStyles = themedStyles(({ colors, shape, spacing, typography }) => ({
  modal: css({ width: 540 }),
  table: css({
    'th, td': { padding: spacing(0.25, 2, 0.25, 0) },
    kbd: {
      marginRight: spacing(0.5),
      padding: spacing(0, 0.75),
      border: `1px solid ${colors.border.medium}`,
      borderRadius: shape.radius.default,
      background: colors.background.secondary,
      fontFamily: typography.fontFamilyMonospace,
    },
  }),
}));
