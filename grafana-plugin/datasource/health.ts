import type { TestDataSourceResponse } from '@grafana/data';
import type { StatusReply } from '../../schema/api';
import type { Api, ApiError } from '../common/api';

const NOT_A_COLLECTOR =
  "The URL answers, but not as a Turntree collector. Give the collector's address with no path, as in http://collector:4318.";

const failed = (message: string): TestDataSourceResponse => ({ status: 'error', message });

export async function checkHealth(api: Api): Promise<TestDataSourceResponse> {
  let status: Partial<StatusReply> | null;
  try {
    status = await api.get('status');
  } catch (failure) {
    const { status, message } = failure as ApiError;
    return failed(status === 404 ? NOT_A_COLLECTOR : message);
  }
  if (typeof status?.pending !== 'number') return failed(NOT_A_COLLECTOR);
  if (status.storeError) return failed(`The collector cannot write to its store: ${status.storeError}`);
  return { status: 'success', message: `Connected to Turntree ${status.version}.` };
}
