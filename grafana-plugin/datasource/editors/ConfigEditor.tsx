import type { DataSourcePluginOptionsEditorProps } from '@grafana/data';
import { Field, Input, SecretInput } from '@grafana/ui';
import { useId, type ReactElement } from 'react';
import type { Options, SecureOptions } from '../query';

const BEARER = /^\s*bearer\s+/i;

function urlProblem(url: string): string | undefined {
  if (url && !/^https?:\/\/[^/]/i.test(url)) return 'It must begin with http:// or https://.';
  return /\/(api\/)?v1(\/|$)/.test(url) ? 'Leave out the path: the data source adds /api/v1 itself.' : undefined;
}

export function ConfigEditor(props: DataSourcePluginOptionsEditorProps<Options, SecureOptions>): ReactElement {
  const { options, onOptionsChange } = props;
  const id = useId();
  const problem = urlProblem(options.url);

  // Grafana's proxy adds this header on the server, so the token never returns to a browser.
  function setToken(typed: string): void {
    const token = typed.replace(BEARER, '').trim();
    onOptionsChange({
      ...options,
      jsonData: { ...options.jsonData, httpHeaderName1: 'Authorization' },
      secureJsonData: { ...options.secureJsonData, httpHeaderValue1: token && `Bearer ${token}` },
      secureJsonFields: { ...options.secureJsonFields, httpHeaderValue1: false },
    });
  }

  return (
    <>
      <Field
        label="URL"
        description="The collector's address, as Grafana's server reaches it. In a container, localhost is that container."
        required
        invalid={Boolean(problem)}
        error={problem}
      >
        <Input
          id={`${id}-url`}
          width={50}
          placeholder="http://collector:4318"
          value={options.url}
          onChange={(event) => onOptionsChange({ ...options, access: 'proxy', url: event.currentTarget.value.trim() })}
        />
      </Field>
      <Field
        label="Viewer token"
        description="The collector's TURNTREE_VIEWER_TOKEN. Everyone who may query this data source can read all turns."
        required
      >
        <SecretInput
          id={`${id}-token`}
          width={50}
          autoComplete="new-password"
          isConfigured={Boolean(options.secureJsonFields?.httpHeaderValue1)}
          value={options.secureJsonData?.httpHeaderValue1?.replace(BEARER, '') ?? ''}
          onChange={(event) => setToken(event.currentTarget.value)}
          onReset={() => setToken('')}
        />
      </Field>
    </>
  );
}
