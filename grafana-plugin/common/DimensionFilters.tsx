import { IconButton, InlineField, MultiCombobox, Stack, ValuePicker } from '@grafana/ui';
import { useId, useState, type ReactElement } from 'react';
import { DIMENSIONS, valueLabel, type Dimension, type Filters, type ValuesReply } from '../../schema/figures';
import { useLoaded, type Api } from './api';

interface Props {
  api: Api;
  /** The values on offer are those of this time. Others can be typed. */
  range: { from?: number; to?: number };
  /** Offered before the values. */
  suggestions?: string[];
  dimensions: readonly Dimension[];
  filters?: Filters;
  onChange: (filters: Filters) => void;
}

/** A control for each filter in use, and a button that adds another. */
export function DimensionFilters({ dimensions, filters = {}, onChange, ...offer }: Props): ReactElement {
  const [opened, setOpened] = useState<Dimension[]>([]);
  const shown = dimensions.filter((name) => filters[name]?.length || opened.includes(name));

  function set(name: Dimension, values: string[]): void {
    onChange(Object.fromEntries(Object.entries({ ...filters, [name]: values }).filter(([, list]) => list.length)));
  }
  function remove(name: Dimension): void {
    setOpened(opened.filter((other) => other !== name));
    set(name, []);
  }

  return (
    <Stack wrap="wrap" alignItems="flex-start" rowGap={0} columnGap={1}>
      {shown.map((name) => (
        <Stack key={name} alignItems="center" gap={0}>
          <Values {...offer} name={name} value={filters[name] ?? []} onChange={(values) => set(name, values)} />
          <IconButton name="times" tooltip={`Remove the filter on ${name}`} onClick={() => remove(name)} />
        </Stack>
      ))}
      <ValuePicker
        label="Filter"
        icon="plus"
        variant="secondary"
        size="md"
        minWidth={20}
        isFullWidth={false}
        options={dimensions
          .filter((name) => !shown.includes(name))
          .map((value) => ({ value, label: DIMENSIONS[value] }))}
        onChange={({ value }) => setOpened([...opened, value!])}
      />
    </Stack>
  );
}

interface ValuesProps extends Pick<Props, 'api' | 'range' | 'suggestions'> {
  name: Dimension;
  value: string[];
  onChange: (values: string[]) => void;
}

function Values({ api, range, suggestions = [], name, value, onChange }: ValuesProps): ReactElement {
  const load = (_: Api, signal: AbortSignal): Promise<ValuesReply> => api.get(`dimensions/${name}`, range, signal);
  const { data } = useLoaded(JSON.stringify([name, range]), load, { keepPrevious: true });
  const offered = new Set([...suggestions, ...(data?.values ?? []), ...value]);
  return (
    <InlineField label={DIMENSIONS[name]}>
      <MultiCombobox
        id={useId()}
        width="auto"
        minWidth={32}
        maxWidth={60}
        placeholder="Any"
        createCustomValue
        options={[...offered].map((one) => ({ value: one, label: valueLabel(name, one) }))}
        value={value}
        onChange={(chosen) => onChange(chosen.map((option) => option.value))}
      />
    </InlineField>
  );
}
