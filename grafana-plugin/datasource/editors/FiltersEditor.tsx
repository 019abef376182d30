import type { QueryEditorProps } from '@grafana/data';
import { getTemplateSrv } from '@grafana/runtime';
import type { ReactElement } from 'react';
import type { Dimension, Filters } from '../../../schema/figures';
import { DimensionFilters } from '../../common/DimensionFilters';
import type { DataSource } from '../DataSource';
import type { Options, Query } from '../query';

interface Props extends Pick<QueryEditorProps<DataSource, Query, Options>, 'datasource' | 'range'> {
  dimensions: Dimension[];
  filters?: Filters;
  onChange: (filters: Filters) => void;
}

/** Filters that also offer the dashboard's variables. */
export function FiltersEditor({ datasource, range, ...props }: Props): ReactElement {
  const variables = getTemplateSrv().getVariables();
  return (
    <DimensionFilters
      {...props}
      api={datasource.api}
      range={{ from: range?.from.valueOf(), to: range?.to.valueOf() }}
      suggestions={variables.map((variable) => `$${variable.name}`)}
    />
  );
}
