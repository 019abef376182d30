import type { TimeRange } from '@grafana/data';
import { getTemplateSrv } from '@grafana/runtime';
import { IconButton, Stack, ValuePicker } from '@grafana/ui';
import type { ReactElement } from 'react';
import { DIMENSIONS, type Dimension, type Filters, type ValuesReply } from '../../../schema/figures';
import { useLoaded } from '../../common/api';
import type { DataSource } from '../DataSource';
import { ListField } from './fields';

interface Props {
  datasource: DataSource;
  range?: TimeRange;
  dimensions: Dimension[];
  filters?: Filters;
  onChange: (filters: Filters) => void;
}

export function FiltersEditor({ dimensions, filters = {}, onChange, ...source }: Props): ReactElement {
  const used = Object.keys(filters) as Dimension[];
  const without = (name: Dimension): Filters =>
    Object.fromEntries(Object.entries(filters).filter(([other]) => other !== name));
  return (
    <Stack direction="column" gap={0} alignItems="flex-start">
      {used.map((name) => (
        <Stack key={name} alignItems="baseline" gap={0.5}>
          <Values
            {...source}
            name={name}
            value={filters[name]!}
            onChange={(value) => onChange({ ...filters, [name]: value })}
          />
          <IconButton name="times" tooltip={`Remove the filter on ${name}`} onClick={() => onChange(without(name))} />
        </Stack>
      ))}
      <ValuePicker
        label="Filter"
        icon="plus"
        variant="secondary"
        size="sm"
        minWidth={20}
        isFullWidth={false}
        options={dimensions
          .filter((name) => !used.includes(name))
          .map((value) => ({ value, label: DIMENSIONS[value] }))}
        onChange={({ value }) => onChange({ ...filters, [value!]: [] })}
      />
    </Stack>
  );
}

interface ValuesProps extends Pick<Props, 'datasource' | 'range'> {
  name: Dimension;
  value: string[];
  onChange: (value: string[]) => void;
}

/** Offers the dashboard's variables and the values in its time range. Others can be typed. */
function Values({ datasource, range, name, ...field }: ValuesProps): ReactElement {
  const params = { from: range?.from.valueOf(), to: range?.to.valueOf() };
  const { data } = useLoaded(JSON.stringify([datasource.uid, name, range?.raw]), (_, signal) =>
    datasource.api.get<ValuesReply>(`dimensions/${name}`, params, signal),
  );
  const variables = getTemplateSrv()
    .getVariables()
    .map((variable) => `$${variable.name}`);
  const options = [...variables, ...(data?.values ?? [])].map((value) => ({ value, label: value }));
  return <ListField {...field} label={DIMENSIONS[name]} options={options} placeholder="Any" createCustomValue />;
}
