// The fields of the OTLP messages, by the numbers that the specification gives them.
import protobuf from 'protobufjs';
import { MAX_REQUEST_OBJECTS } from '../record/limits';
import { tooMany } from './refusal';

const POINT = 'fixed64 start_time_unix_nano = 2; fixed64 time_unix_nano = 3;';
const SPREAD = 'fixed64 count = 4; double sum = 5;';

const MESSAGES = `edition = "2023";
// Otherwise one string that is not UTF-8 would fail its whole batch.
option features.utf8_validation = NONE;

message AnyValue {
  oneof value {
    string string_value = 1; bool bool_value = 2; int64 int_value = 3; double double_value = 4;
    ArrayValue array_value = 5; KeyValueList kvlist_value = 6; bytes bytes_value = 7;
  }
}
message ArrayValue { repeated AnyValue values = 1; }
message KeyValueList { repeated KeyValue values = 1; }
message KeyValue { string key = 1; AnyValue value = 2; }
message Resource { repeated KeyValue attributes = 1; }
message Scope { string name = 1; string version = 2; repeated KeyValue attributes = 3; }

message traces { repeated ResourceSpans resource_spans = 1; }
message ResourceSpans { Resource resource = 1; repeated ScopeSpans scope_spans = 2; }
message ScopeSpans { Scope scope = 1; repeated Span spans = 2; }
message Span {
  bytes trace_id = 1; bytes span_id = 2; string trace_state = 3; bytes parent_span_id = 4; string name = 5; int32 kind = 6;
  fixed64 start_time_unix_nano = 7; fixed64 end_time_unix_nano = 8; repeated KeyValue attributes = 9;
  repeated Event events = 11; repeated Link links = 13; Status status = 15;
}
message Event { fixed64 time_unix_nano = 1; string name = 2; repeated KeyValue attributes = 3; }
message Link { bytes trace_id = 1; bytes span_id = 2; repeated KeyValue attributes = 4; }
message Status { string message = 2; int32 code = 3; }

message logs { repeated ResourceLogs resource_logs = 1; }
message ResourceLogs { Resource resource = 1; repeated ScopeLogs scope_logs = 2; }
message ScopeLogs { Scope scope = 1; repeated LogRecord log_records = 2; }
message LogRecord {
  fixed64 time_unix_nano = 1; int32 severity_number = 2; string severity_text = 3; AnyValue body = 5;
  repeated KeyValue attributes = 6; bytes trace_id = 9; bytes span_id = 10; fixed64 observed_time_unix_nano = 11;
  string event_name = 12;
}

message metrics { repeated ResourceMetrics resource_metrics = 1; }
message ResourceMetrics { Resource resource = 1; repeated ScopeMetrics scope_metrics = 2; }
message ScopeMetrics { Scope scope = 1; repeated Metric metrics = 2; }
message Metric {
  string name = 1; string unit = 3;
  oneof data { Numbers gauge = 5; Numbers sum = 7; Histogram histogram = 9; Exponential exponential_histogram = 10; Summary summary = 11; }
}
message Numbers { repeated NumberPoint data_points = 1; int32 aggregation_temporality = 2; }
message NumberPoint { ${POINT} oneof value { double as_double = 4; sfixed64 as_int = 6; } repeated KeyValue attributes = 7; }
message Histogram { repeated HistogramPoint data_points = 1; int32 aggregation_temporality = 2; }
message HistogramPoint {
  ${POINT} ${SPREAD} repeated fixed64 bucket_counts = 6; repeated double explicit_bounds = 7; repeated KeyValue attributes = 9;
  double min = 11; double max = 12;
}
message Exponential { repeated ExponentialPoint data_points = 1; int32 aggregation_temporality = 2; }
message ExponentialPoint {
  repeated KeyValue attributes = 1; ${POINT} ${SPREAD} sint32 scale = 6; fixed64 zero_count = 7;
  Buckets positive = 8; Buckets negative = 9; double min = 12; double max = 13;
}
message Buckets { sint32 offset = 1; repeated uint64 bucket_counts = 2; }
message Summary { repeated SummaryPoint data_points = 1; }
message SummaryPoint { ${POINT} ${SPREAD} repeated Quantile quantile_values = 6; repeated KeyValue attributes = 7; }
message Quantile { double quantile = 1; double value = 2; }

message Reply { PartialSuccess partial_success = 1; }
message PartialSuccess { int64 rejected = 1; string error_message = 2; }
message Failure { int32 code = 1; string message = 2; }
`;

let root: protobuf.Root | undefined;

function parseMessages(): protobuf.Root {
  const parsed = protobuf.parse(MESSAGES).root;
  // A field that was not sent must read as missing, as it does in JSON, and not as an empty string or zero.
  for (const type of parsed.nestedArray) {
    if (!(type instanceof protobuf.Type)) continue;
    for (const { name } of type.fieldsArray) Reflect.set(type.ctor.prototype as object, name, undefined);
  }
  return parsed;
}

export function messageType(name: 'traces' | 'logs' | 'metrics' | 'Reply' | 'Failure'): protobuf.Type {
  root ??= parseMessages();
  return root.lookupType(name);
}

/** The decoder asks its reader for the size of each message before it makes one. */
class CountingReader extends protobuf.BufferReader {
  private messages = 0;

  override size(): number {
    if (++this.messages > MAX_REQUEST_OBJECTS) throw tooMany(MAX_REQUEST_OBJECTS, 'messages');
    return super.size();
  }
}

export function decodeMessage(name: 'traces' | 'logs' | 'metrics', body: Buffer): Record<string, unknown> {
  const reader = Object.assign(new CountingReader(body), { discardUnknown: true });
  return messageType(name).decode(reader) as unknown as Record<string, unknown>;
}
