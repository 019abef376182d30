# An OpenTelemetry Collector that passes agents' telemetry on to Turntree. Add your own exporters beside this one.
# Do not sample or filter on the way: Turntree needs all three signals, whole, for its sums.
receivers:
  otlp:
    protocols:
      grpc:
        endpoint: 127.0.0.1:4317
        max_recv_msg_size_mib: 64
      http:
        endpoint: 127.0.0.1:4318
        max_request_body_size: 67108864

exporters:
  # Newer Collectors also call this `otlp_http`.
  otlphttp/turntree:
    endpoint: ${env:TURNTREE_URL}
    headers:
      Authorization: Bearer ${env:TURNTREE_INGEST_TOKEN}
    compression: gzip
    retry_on_failure:
      # Never give up: Turntree counts a record once, however often it comes.
      max_elapsed_time: 0s
    sending_queue:
      queue_size: 10000

# There is no batch processor: agents batch already, and joined batches could pass Turntree's limit on a body.
service:
  pipelines:
    traces: { receivers: [otlp], exporters: [otlphttp/turntree] }
    logs: { receivers: [otlp], exporters: [otlphttp/turntree] }
    metrics: { receivers: [otlp], exporters: [otlphttp/turntree] }
