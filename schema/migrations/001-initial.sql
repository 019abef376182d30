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
  INDEX words lower(text) TYPE text(tokenizer = splitByNonAlpha)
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

-- Batches that a collector has received and the assembling one has yet to store. A row with `done` and no text
-- replaces each. The forced merge takes the text off the disk soon after, and the marks then expire.
CREATE TABLE IF NOT EXISTS inbox (
  id String,
  done UInt8,
  has_unread UInt8,
  records UInt32,
  bytes UInt64,
  batch String CODEC(ZSTD(1)),
  written DateTime('UTC') DEFAULT now()
)
ENGINE = ReplacingMergeTree(done)
ORDER BY id
TTL written + INTERVAL 10 MINUTE DELETE WHERE done = 1
SETTINGS index_granularity = 256, min_age_to_force_merge_seconds = 60, merge_with_ttl_timeout = 600;

-- Claims to be the one collector that assembles. Each lasts `seconds` from `written`, by the server's clock.
CREATE TABLE IF NOT EXISTS leases (
  holder String,
  seconds UInt32,
  report String,
  written DateTime64(6, 'UTC') DEFAULT now64(6)
)
ENGINE = ReplacingMergeTree(written)
ORDER BY holder
TTL toDateTime(written) + INTERVAL 1 DAY
SETTINGS index_granularity = 256;

-- The spans that `--forward` has sent.
CREATE TABLE IF NOT EXISTS forwarded_spans (
  turn_id String CODEC(ZSTD(1)),
  id String
)
ENGINE = ReplacingMergeTree
ORDER BY (turn_id, id)
SETTINGS index_granularity = 1024;

-- How far `--forward` has come through `turns`, in the order of version and id.
CREATE TABLE IF NOT EXISTS forward_cursors (
  name String,
  version UInt64,
  turn_id String
)
ENGINE = ReplacingMergeTree(version)
ORDER BY name
SETTINGS index_granularity = 256;

-- The stable views: see docs/sql-views.md. They hold no prompt or tool text, and run with their creator's rights,
-- so that a user can be given them without the tables. Columns may be added, never changed or removed.
CREATE VIEW IF NOT EXISTS turn_totals DEFINER = CURRENT_USER SQL SECURITY DEFINER AS
SELECT
  id AS turn_id, session_id, vendor, user, team, repository, branch,
  fromUnixTimestamp64Milli(toInt64(start), 'UTC') AS started_at,
  fromUnixTimestamp64Milli(toInt64(end), 'UTC') AS last_activity_at,
  outcome, llm_calls, tool_calls, tool_errors, api_errors, tool_errors + api_errors AS errors,
  input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd, cost_estimated, cost_partial,
  (partial OR (outcome = 'open' AND end <= toUnixTimestamp(now() - INTERVAL 15 MINUTE) * 1000)) AS partial,
  findings, ratings
FROM turns FINAL;

CREATE VIEW IF NOT EXISTS agent_runs DEFINER = CURRENT_USER SQL SECURITY DEFINER AS
SELECT
  turn_id, id AS agent_id, session_id, vendor, user, team, repository, branch, role, agent_name, attribution,
  fromUnixTimestamp64Milli(toInt64(start), 'UTC') AS started_at,
  fromUnixTimestamp64Milli(toInt64(end), 'UTC') AS last_activity_at,
  outcome, llm_calls, tool_calls, tool_errors, api_errors, tool_errors + api_errors AS errors,
  input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd, cost_estimated, cost_partial,
  (partial OR (outcome = 'open' AND end <= toUnixTimestamp(now() - INTERVAL 15 MINUTE) * 1000)) AS partial,
  findings, countEqual(ratings, 'up') AS thumbs_up, countEqual(ratings, 'down') AS thumbs_down
FROM agents FINAL;

CREATE VIEW IF NOT EXISTS span_usage DEFINER = CURRENT_USER SQL SECURITY DEFINER AS
SELECT
  turn_id, agent_id, id AS span_id, session_id, vendor, user, team, repository, branch, role, agent_name, attribution,
  kind, model, tool,
  fromUnixTimestamp64Milli(toInt64(start), 'UTC') AS started_at,
  fromUnixTimestamp64Milli(toInt64(end), 'UTC') AS last_activity_at,
  outcome, llm_calls, tool_calls, tool_errors, api_errors, tool_errors + api_errors AS errors,
  input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd, cost_estimated, cost_partial, partial
FROM spans FINAL;
