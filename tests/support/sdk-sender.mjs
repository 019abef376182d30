// Sends a turn in Claude Code's shape with one of the OpenTelemetry SDK's exporters, and prints its trace id.
// The exporters import modules as they run, which jest does not allow.
import { ROOT_CONTEXT, trace } from '@opentelemetry/api';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';

const { exporter, url, compression, session, extras, resource } = JSON.parse(process.argv[2]);
const { OTLPTraceExporter } = await import(`@opentelemetry/exporter-trace-otlp-${exporter}`);
const provider = new BasicTracerProvider({
  resource: resourceFromAttributes(resource),
  spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter({ url, compression }))],
});
const tracer = provider.getTracer('test');
const root = tracer.startSpan('claude_code.interaction', {
  startTime: [1790000000, 123456789],
  attributes: { 'session.id': session, user_prompt: 'Grüß 🌳', ...extras },
});
const attributes = {
  'session.id': session,
  request_id: 'req_1',
  model: 'claude-sonnet-5-5',
  input_tokens: 3,
  output_tokens: 5,
};
tracer.startSpan('claude_code.llm_request', { attributes }, trace.setSpan(ROOT_CONTEXT, root)).end();
root.end();
await provider.shutdown();
console.log(root.spanContext().traceId);
