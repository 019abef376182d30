import {
  CustomVariableSupport,
  DataSourceApi,
  type DataQueryError,
  type DataQueryRequest,
  type DataQueryResponse,
  type DataSourceInstanceSettings,
  type ScopedVars,
  type TestDataSourceResponse,
} from '@grafana/data';
import { Observable } from 'rxjs';
import { createApi, type Api, type ApiError } from '../common/api';
import { VariableEditor } from './editors/VariableEditor';
import { checkHealth } from './health';
import { interpolate } from './interpolate';
import { DEFAULT_QUERY, type Options, type Query } from './query';
import { runQuery } from './run-query';

export class DataSource extends DataSourceApi<Query, Options> {
  readonly api: Api;

  constructor(settings: DataSourceInstanceSettings<Options>) {
    super(settings);
    this.api = createApi(settings.url ?? '');
    this.variables = new Variables(this);
  }

  /** Grafana unsubscribes from a query that it no longer needs, which ends its requests. */
  query(request: DataQueryRequest<Query>): Observable<DataQueryResponse> {
    return new Observable((subscriber) => {
      const requests = new AbortController();
      void this.answer(request, requests.signal).then((response) => {
        subscriber.next(response);
        subscriber.complete();
      });
      return () => requests.abort();
    });
  }

  /** A query that fails does not cost the others their frames. */
  private async answer(request: DataQueryRequest<Query>, signal: AbortSignal): Promise<DataQueryResponse> {
    const errors: DataQueryError[] = [];
    const frames = request.targets
      .filter((target) => !target.hide)
      .map(async ({ refId, ...target }) => {
        try {
          const query = interpolate({ ...DEFAULT_QUERY, ...target, refId }, request.scopedVars);
          return (await runQuery({ query, request, source: this, signal })).map((frame) => ({ ...frame, refId }));
        } catch (failure) {
          const { message, status } = failure as ApiError;
          errors.push({ refId, message, status });
          return [];
        }
      });
    const data = (await Promise.all(frames)).flat();
    // Parts of Grafana read only the older `error`.
    return errors.length ? { data, errors, error: errors[0] } : { data };
  }

  testDatasource(): Promise<TestDataSourceResponse> {
    return checkHealth(this.api);
  }

  override getDefaultQuery(): Partial<Query> {
    return DEFAULT_QUERY;
  }

  /** For a panel that is opened in Explore, which has no variables. */
  override interpolateVariablesInQueries(queries: Query[], scopedVars: ScopedVars): Query[] {
    return queries.map((query) => ({ ...interpolate(query, scopedVars), datasource: this.getRef() }));
  }
}

class Variables extends CustomVariableSupport<DataSource, Query> {
  editor = VariableEditor;

  constructor(private readonly source: DataSource) {
    super();
  }

  // Grafana calls it detached from this object.
  query = (request: DataQueryRequest<Query>): Observable<DataQueryResponse> =>
    this.source.query({ ...request, targets: request.targets.map((target) => ({ ...target, queryType: 'values' })) });
}
