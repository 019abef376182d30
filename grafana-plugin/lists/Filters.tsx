import { css } from '@emotion/css';
import { Field, MultiCombobox } from '@grafana/ui';
import type { ReactElement } from 'react';
import { TURN_FILTERS, type FiltersReply, type TurnFilter } from '../../schema/api';
import { valueLabel } from '../../schema/figures';
import { useUrlState } from '../common/url-state';
import { useVendors } from '../common/vendors';
import { narrow, useInTimeRange } from './list-query';

const LABELS: Record<TurnFilter, string> = {
  vendor: 'Vendor',
  user: 'User',
  team: 'Team',
  repository: 'Repository',
  branch: 'Branch',
  model: 'Model',
  subagentType: 'Subagent type',
  finding: 'Finding',
  feedback: 'Feedback',
};
/** These take room only where they have values. */
const OPTIONAL: TurnFilter[] = ['team', 'branch', 'finding', 'feedback'];
const VALUES_REFRESH_MS = 15_000;

const grid = css({ display: 'grid', gridTemplateColumns: 'repeat(auto-fit, minmax(160px, 1fr))', gap: 8 });

export function Filters(): ReactElement {
  const [params] = useUrlState();
  const vendorOf = useVendors();
  const { data } = useInTimeRange<FiltersReply>('filters', {}, VALUES_REFRESH_MS);
  return (
    <div role="group" aria-label="Filters" className={grid}>
      {TURN_FILTERS.map((name) => {
        const chosen = params.getAll(name);
        const values = [...new Set([...(data?.[name] ?? []), ...chosen])];
        if (!values.length && OPTIONAL.includes(name)) return null;
        return (
          <Field key={name} label={LABELS[name]} noMargin>
            <MultiCombobox
              id={`filter-${name}`}
              placeholder="All"
              options={values.map((value) => ({
                value,
                label: name === 'vendor' ? vendorOf(value).label : valueLabel(name, value),
              }))}
              value={chosen}
              onChange={(options) => narrow({ [name]: options.map(({ value }) => value) })}
            />
          </Field>
        );
      })}
    </div>
  );
}
