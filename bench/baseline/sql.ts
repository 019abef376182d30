// The baseline's one table, laid out as general-purpose trace stores do, and its queries. Each reads no more than it must.
export const CREATE_TABLE = `CREATE TABLE telemetry (
  time DateTime64(9, 'UTC') CODEC(Delta, ZSTD(1)),
  signal LowCardinality(String),
  service LowCardinality(String),
  name LowCardinality(String),
  trace_id String CODEC(ZSTD(1)),
  span_id String CODEC(ZSTD(1)),
  parent_id String CODEC(ZSTD(1)),
  duration UInt64 CODEC(ZSTD(1)),
  status UInt8,
  body String CODEC(ZSTD(1)),
  resource Map(LowCardinality(String), String) CODEC(ZSTD(1)),
  attributes Map(LowCardinality(String), String) CODEC(ZSTD(1)),
  INDEX by_trace trace_id TYPE bloom_filter(0.001) GRANULARITY 1,
  INDEX by_resource_key mapKeys(resource) TYPE bloom_filter(0.01) GRANULARITY 1,
  INDEX by_resource_value mapValues(resource) TYPE bloom_filter(0.01) GRANULARITY 1,
  INDEX by_attribute_key mapKeys(attributes) TYPE bloom_filter(0.01) GRANULARITY 1,
  INDEX by_attribute_value mapValues(attributes) TYPE bloom_filter(0.01) GRANULARITY 1
) ENGINE = MergeTree PARTITION BY toDate(time) ORDER BY (signal, service, name, time)`;

const PAGE = 50;
const TEXT_ATTRIBUTES = ['prompt', 'response', 'tool_input', 'input.value', 'output.value'];

export const COUNT = 'SELECT count() AS records FROM telemetry';

export const NEWEST_TRACES = `SELECT trace_id FROM telemetry
  WHERE signal = 'span' AND parent_id = '' ORDER BY time DESC LIMIT ${PAGE}`;

export const MATCHING_TRACES = `SELECT trace_id FROM telemetry
  WHERE ${TEXT_ATTRIBUTES.map((key) => `attributes['${key}'] ILIKE {pattern:String}`).join(' OR ')}
  GROUP BY trace_id ORDER BY max(time) DESC LIMIT ${PAGE}`;

/** The ids come as a list, so that the bloom filter can be used. */
export const ROLLUPS = `SELECT trace_id AS id, min(time) AS start, max(duration) AS longest,
    anyIf(attributes['user_prompt'], parent_id = '') AS prompt,
    countIf(name = 'claude_code.llm_request') AS llmCalls, countIf(name = 'claude_code.tool') AS toolCalls,
    countIf(status = 2) AS errors,
    sum(toUInt64OrZero(attributes['input_tokens'])) AS inputTokens,
    sum(toUInt64OrZero(attributes['output_tokens'])) AS outputTokens,
    sum(toFloat64OrZero(attributes['cost_usd'])) AS cost
  FROM telemetry WHERE signal = 'span' AND trace_id IN {ids:Array(String)} GROUP BY trace_id ORDER BY start DESC`;

/** Without logs, as Turntree's reply is. */
export const SPANS = `SELECT span_id, parent_id, name, time, duration, status, attributes FROM telemetry
  WHERE signal = 'span' AND trace_id = {id:String} ORDER BY time`;
