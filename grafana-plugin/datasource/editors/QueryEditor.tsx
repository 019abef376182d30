import type { QueryEditorProps } from '@grafana/data';
import { InlineField, InlineFieldRow, InlineSwitch, RadioButtonGroup } from '@grafana/ui';
import { useId, type ReactElement } from 'react';
import {
  DEFAULT_ROWS,
  DEFAULT_SERIES,
  DIMENSIONS,
  METRIC_NAMES,
  METRICS,
  type Dimension,
} from '../../../schema/figures';
import type { DataSource } from '../DataSource';
import { DEFAULT_QUERY, QUERY_TYPES, type Options, type Query, type QueryType } from '../query';
import { ChoiceField, LABEL_WIDTH, ListField, optionsOf, TextField } from './fields';
import { FiltersEditor } from './FiltersEditor';

const TYPES = (['metric', 'turns', 'sessions', 'agents', 'trace'] as const).map((value) => ({
  value,
  label: QUERY_TYPES[value].label,
}));
const METRIC_OPTIONS = METRIC_NAMES.map((value) => ({ value, label: METRICS[value].label }));
const FORMATS = optionsOf({ series: 'Time series', table: 'Table' });

/** Keeps the filters that the new type has, and nothing that it would not show. */
function withType(query: Query, queryType: QueryType): Partial<Query> {
  const { dimensions } = QUERY_TYPES[queryType];
  const filters = Object.entries(query.filters ?? {}).filter(([name]) => dimensions.includes(name as Dimension));
  return { queryType, filters: Object.fromEntries(filters), sort: undefined, limit: undefined, search: undefined };
}

export function QueryEditor(props: QueryEditorProps<DataSource, Query, Options>): ReactElement {
  const query = { ...DEFAULT_QUERY, ...props.query };
  const type = Object.hasOwn(QUERY_TYPES, query.queryType) ? query.queryType : DEFAULT_QUERY.queryType;
  const { dimensions, sorts } = QUERY_TYPES[type];
  const errorsId = useId();

  function change(changes: Partial<Query>): void {
    props.onChange({ ...query, ...changes });
    props.onRunQuery();
  }
  const text = (name: 'search' | 'turnId' | 'agentId', label: string, placeholder: string): ReactElement => (
    <TextField
      label={label}
      placeholder={placeholder}
      value={query[name] ?? ''}
      onChange={(value) => change({ [name]: value })}
    />
  );
  const findsTurn = type === 'trace' && !query.turnId;

  return (
    <>
      <InlineField label="Query" labelWidth={LABEL_WIDTH}>
        <RadioButtonGroup<QueryType> options={TYPES} value={type} onChange={(next) => change(withType(query, next))} />
      </InlineField>
      <InlineFieldRow>
        {type === 'metric' && (
          <>
            <ListField
              label="Metrics"
              options={METRIC_OPTIONS}
              value={query.metrics}
              onChange={(metrics) => change({ metrics })}
            />
            <ListField
              label="Group by"
              placeholder="Nothing"
              options={optionsOf(DIMENSIONS)}
              value={query.groupBy ?? []}
              onChange={(groupBy) => change({ groupBy })}
            />
          </>
        )}
        {type === 'agents' && text('turnId', 'Turn id', 'All turns')}
        {type === 'trace' && text('turnId', 'Turn id', 'The newest turn that matches')}
        {type === 'trace' && !findsTurn && text('agentId', 'Agent id', 'The whole turn')}
        {(type === 'turns' || findsTurn) && text('search', 'Search', 'Text in a prompt, reply or tool call')}
      </InlineFieldRow>
      {type !== 'trace' && (
        <InlineFieldRow>
          {type === 'metric' && (
            <ChoiceField
              label="Format"
              options={FORMATS}
              value={query.format}
              onChange={(format) => change({ format })}
            />
          )}
          {sorts && (
            <>
              <ChoiceField
                label="Sort by"
                options={sorts.map((value) => ({ value, label: value }))}
                value={query.sort ?? 'newest'}
                onChange={(sort) => change({ sort })}
              />
              <InlineField label="With errors" labelWidth={LABEL_WIDTH}>
                <InlineSwitch
                  id={errorsId}
                  value={query.hasErrors ?? false}
                  onChange={() => change({ hasErrors: !query.hasErrors })}
                />
              </InlineField>
            </>
          )}
          <TextField
            label="Limit"
            width={12}
            tooltip={type === 'metric' ? 'Groups past the limit are given as one.' : undefined}
            placeholder={String(type === 'metric' && query.format === 'series' ? DEFAULT_SERIES : DEFAULT_ROWS)}
            value={String(query.limit ?? '')}
            onChange={(limit) => change({ limit: Number.parseInt(limit) || undefined })}
          />
        </InlineFieldRow>
      )}
      {(type !== 'trace' || findsTurn) && (
        <FiltersEditor
          datasource={props.datasource}
          range={props.range}
          dimensions={dimensions}
          filters={query.filters}
          onChange={(filters) => change({ filters })}
        />
      )}
    </>
  );
}
