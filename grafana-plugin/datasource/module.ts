import { DataSourceApi, DataSourcePlugin, type DataQueryResponse, type TestDataSourceResponse } from '@grafana/data';

class DataSource extends DataSourceApi {
  query(): Promise<DataQueryResponse> {
    return Promise.reject(new Error('This data source has no queries yet.'));
  }

  testDatasource(): Promise<TestDataSourceResponse> {
    return Promise.reject(new Error('This data source has no health check yet.'));
  }
}

export const plugin = new DataSourcePlugin(DataSource);
