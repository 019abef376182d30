import type { QueryEditorProps } from '@grafana/data';
import { useEffect, type ReactElement } from 'react';
import { DIMENSION_NAMES, DIMENSIONS } from '../../../schema/figures';
import type { DataSource } from '../DataSource';
import type { Options, Query } from '../query';
import { ChoiceField, optionsOf } from './fields';
import { FiltersEditor } from './FiltersEditor';

export function VariableEditor({
  datasource,
  range,
  query,
  onChange,
}: QueryEditorProps<DataSource, Query, Options>): ReactElement {
  // A new variable's query is an empty string, and Grafana does not run that.
  const { dimension, filters } = query || ({} as Query);
  const change = (changes: Partial<Query>): void =>
    onChange({ refId: 'values', queryType: 'values', dimension, filters, ...changes });
  useEffect(() => void (dimension || change({ dimension: 'vendor' })));

  return (
    <>
      <ChoiceField
        label="Values of"
        options={optionsOf(DIMENSIONS)}
        value={dimension ?? 'vendor'}
        onChange={(dimension) => change({ dimension })}
      />
      <FiltersEditor
        datasource={datasource}
        range={range}
        dimensions={DIMENSION_NAMES}
        filters={filters}
        onChange={(filters) => change({ filters })}
      />
    </>
  );
}
