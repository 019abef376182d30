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
