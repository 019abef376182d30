// OTLP/JSON as rows of the baseline's table.
const SIGNALS = {
  '/v1/traces': { signal: 'span', resources: 'resourceSpans', scopes: 'scopeSpans', items: (scope) => scope.spans },
  '/v1/logs': { signal: 'log', resources: 'resourceLogs', scopes: 'scopeLogs', items: (scope) => scope.logRecords },
  '/v1/metrics': {
    signal: 'metric',
    resources: 'resourceMetrics',
    scopes: 'scopeMetrics',
    items: (scope) =>
      scope.metrics.flatMap(({ name, sum, gauge, histogram }) =>
        (sum ?? gauge ?? histogram).dataPoints.map((point) => ({
          ...point,
          name,
          body: { doubleValue: point.asDouble ?? point.asInt ?? point.sum },
        })),
      ),
  },
};

function textOf(value): string {
  const plain = value?.stringValue ?? value?.intValue ?? value?.doubleValue ?? value?.boolValue;
  return plain === undefined ? (JSON.stringify(value) ?? '') : String(plain);
}

function mapOf(attributes = []) {
  const map = {};
  for (const { key, value } of attributes) map[key] = textOf(value);
  return map;
}

/** One line of JSON for each record. */
export function flatten(path: string, request): string[] {
  const { signal, resources, scopes, items } = SIGNALS[path];
  const lines = [];
  for (const group of request[resources]) {
    const resource = mapOf(group.resource?.attributes);
    const shared = JSON.stringify({ signal, service: resource['service.name'], resource }).slice(0, -1);
    for (const item of group[scopes].flatMap(items)) {
      const attributes = mapOf(item.attributes);
      const start = item.timeUnixNano ?? item.startTimeUnixNano;
      const own = JSON.stringify({
        time: `${start.slice(0, -9)}.${start.slice(-9)}`,
        name: item.name ?? attributes['event.name'],
        trace_id: item.traceId,
        span_id: item.spanId,
        parent_id: item.parentSpanId,
        duration: item.endTimeUnixNano && Math.max(0, item.endTimeUnixNano - start),
        status: item.status?.code,
        body: textOf(item.body),
        attributes,
      });
      lines.push(`${shared},${own.slice(1)}\n`);
    }
  }
  return lines;
}
