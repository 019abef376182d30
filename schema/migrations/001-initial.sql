-- Times are Unix milliseconds. Nothing is summed at insert time, so every insert can be repeated.
-- The store adds the settings that make each table durable.

-- All that arrived, after masking. Of two copies of a record, the one that arrived first stays.
CREATE TABLE IF NOT EXISTS records (
  key String CODEC(ZSTD(1)),
  id String,
  vendor LowCardinality(String),
  source LowCardinality(String),
  name LowCardinality(String),
  time Float64 CODEC(ZSTD(1)),
  received UInt64 CODEC(ZSTD(1)),
  log_scope String CODEC(ZSTD(1)),
  log_level LowCardinality(String),
  noise UInt8,
  problem LowCardinality(String),
  resource LowCardinality(String),
  content String CODEC(ZSTD(1)),
  earliness UInt64 DEFAULT bitNot(received) CODEC(ZSTD(1)),
  is_deleted UInt8 DEFAULT 0
)
ENGINE = ReplacingMergeTree(earliness, is_deleted)
PARTITION BY toYYYYMM(toDateTime(intDiv(received, 1000), 'UTC'))
ORDER BY (key, id)
SETTINGS index_granularity = 1024, merge_selector_base = 16;

-- The resource attributes that records refer to, as JSON.
CREATE TABLE IF NOT EXISTS resources (
  id String,
  attributes String CODEC(ZSTD(1))
)
ENGINE = ReplacingMergeTree
ORDER BY id
SETTINGS index_granularity = 256;

-- What assembly needs of each record. Facts hold no text, and outlive text retention.
CREATE TABLE IF NOT EXISTS facts (
  key String CODEC(ZSTD(1)),
  id String,
  fact String CODEC(ZSTD(1)),
  version UInt64 CODEC(ZSTD(1)),
  is_deleted UInt8 DEFAULT 0
)
ENGINE = ReplacingMergeTree(version, is_deleted)
ORDER BY (key, id)
SETTINGS index_granularity = 1024;

-- Keys that are assembled together. Each link is stored in both directions.
CREATE TABLE IF NOT EXISTS links (
  key String CODEC(ZSTD(1)),
  other String CODEC(ZSTD(1))
)
ENGINE = ReplacingMergeTree
ORDER BY (key, other)
SETTINGS index_granularity = 1024;

-- Prompts, replies and tool text, once for each key, under the reference that facts and spans hold.
CREATE TABLE IF NOT EXISTS texts (
  key String CODEC(ZSTD(1)),
  id String,
  text String CODEC(ZSTD(1)),
  INDEX words text TYPE text(tokenizer = splitByNonAlpha, preprocessor = lower(text))
)
ENGINE = ReplacingMergeTree
ORDER BY (key, id)
SETTINGS index_granularity = 256;

-- The derived tables. `doc` is the row as the API gives it; the other columns serve filters and sums.
-- `home` is one of the keys that the row was assembled from, and `digest` tells whether it has changed.
CREATE TABLE IF NOT EXISTS turns (
  id String,
  home String CODEC(ZSTD(1)),
  digest String,
  version UInt64,
  is_deleted UInt8,
  vendor LowCardinality(String),
  session_id String CODEC(ZSTD(1)),
  user LowCardinality(String),
  team LowCardinality(String),
  repository LowCardinality(String),
  branch LowCardinality(String),
  start Float64,
  end Float64,
  outcome LowCardinality(String),
  llm_calls Nullable(UInt64),
  tool_calls UInt64,
  tool_errors UInt64,
  api_errors UInt64,
  input_tokens Nullable(UInt64),
  output_tokens Nullable(UInt64),
  cache_read_tokens Nullable(UInt64),
  cache_write_tokens Nullable(UInt64),
  cost_usd Nullable(Decimal(18, 9)),
  cost_estimated UInt8,
  cost_partial UInt8,
  partial UInt8,
  models Array(LowCardinality(String)),
  subagent_types Array(LowCardinality(String)),
  findings Array(LowCardinality(String)),
  ratings Array(LowCardinality(String)),
  trace_ids Array(String),
  text_ids Array(String),
  keys Array(String) CODEC(ZSTD(1)),
  log_claims String CODEC(ZSTD(1)),
  doc String CODEC(ZSTD(1)),
  INDEX by_home home TYPE bloom_filter GRANULARITY 1
)
ENGINE = ReplacingMergeTree(version, is_deleted)
ORDER BY id
SETTINGS index_granularity = 256;

-- One row for each agent run, with its own rollup. `end` is its last activity.
CREATE TABLE IF NOT EXISTS agents (
  turn_id String CODEC(ZSTD(1)),
  id String,
  home String CODEC(ZSTD(1)),
  digest String,
  version UInt64,
  is_deleted UInt8,
  vendor LowCardinality(String),
  session_id String CODEC(ZSTD(1)),
  user LowCardinality(String),
  team LowCardinality(String),
  repository LowCardinality(String),
  branch LowCardinality(String),
  role LowCardinality(String),
  agent_name LowCardinality(String),
  attribution LowCardinality(String),
  start Float64,
  end Float64,
  outcome LowCardinality(String),
  llm_calls Nullable(UInt64),
  tool_calls UInt64,
  tool_errors UInt64,
  api_errors UInt64,
  input_tokens Nullable(UInt64),
  output_tokens Nullable(UInt64),
  cache_read_tokens Nullable(UInt64),
  cache_write_tokens Nullable(UInt64),
  cost_usd Nullable(Decimal(18, 9)),
  cost_estimated UInt8,
  cost_partial UInt8,
  partial UInt8,
  findings Array(LowCardinality(String)),
  ratings Array(LowCardinality(String)),
  native_id String,
  description_id String,
  transcript_path String CODEC(ZSTD(1)),
  INDEX by_home home TYPE bloom_filter GRANULARITY 1
)
ENGINE = ReplacingMergeTree(version, is_deleted)
ORDER BY (turn_id, id)
SETTINGS index_granularity = 1024;

-- One row for each span. Its figures are what that row alone adds to the turn, so they sum to the turn's.
CREATE TABLE IF NOT EXISTS spans (
  turn_id String CODEC(ZSTD(1)),
  id String,
  home String CODEC(ZSTD(1)),
  digest String,
  version UInt64,
  is_deleted UInt8,
  vendor LowCardinality(String),
  session_id String CODEC(ZSTD(1)),
  user LowCardinality(String),
  team LowCardinality(String),
  repository LowCardinality(String),
  branch LowCardinality(String),
  role LowCardinality(String),
  agent_name LowCardinality(String),
  attribution LowCardinality(String),
  start Float64,
  end Float64,
  outcome LowCardinality(String),
  llm_calls Nullable(UInt64),
  tool_calls UInt64,
  tool_errors UInt64,
  api_errors UInt64,
  input_tokens Nullable(UInt64),
  output_tokens Nullable(UInt64),
  cache_read_tokens Nullable(UInt64),
  cache_write_tokens Nullable(UInt64),
  cost_usd Nullable(Decimal(18, 9)),
  cost_estimated UInt8,
  cost_partial UInt8,
  partial UInt8,
  kind LowCardinality(String),
  agent_id String CODEC(ZSTD(1)),
  model LowCardinality(String),
  tool LowCardinality(String),
  record_ids Array(String),
  doc String CODEC(ZSTD(1)),
  INDEX by_home home TYPE bloom_filter GRANULARITY 1
)
ENGINE = ReplacingMergeTree(version, is_deleted)
ORDER BY (turn_id, id)
SETTINGS index_granularity = 1024;

-- A thin row for each subagent. Its transcript stays where it is, and is read when someone opens the subagent.
CREATE VIEW IF NOT EXISTS subagents AS
SELECT turn_id, a.id AS span_id, native_id AS id, agent_name AS type, t.text AS description, transcript_path
FROM agents AS a FINAL
LEFT ANY JOIN (SELECT id, text FROM texts WHERE id IN (SELECT description_id FROM agents)) AS t ON t.id = a.description_id
WHERE role = 'subagent';

-- What was purged, and must not come back. Only hashes are kept.
CREATE TABLE IF NOT EXISTS tombstones (
  kind LowCardinality(String),
  hash String,
  at UInt64
)
ENGINE = ReplacingMergeTree
ORDER BY (kind, hash, at)
SETTINGS index_granularity = 1024;

-- Upkeep that is wanted or done, so that any collector can ask for it and a crash does not lose it.
CREATE TABLE IF NOT EXISTS upkeep (
  name String,
  value String
)
ENGINE = ReplacingMergeTree
ORDER BY name
SETTINGS index_granularity = 256;
