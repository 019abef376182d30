// An agent with one subagent, traced with the OpenTelemetry SDK. Takes a URL and `http` or `proto`; prints its trace id.
import { ROOT_CONTEXT, SpanStatusCode, trace } from '@opentelemetry/api';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';

const [url, encoding] = process.argv.slice(2);
const { OTLPTraceExporter } = await import(`@opentelemetry/exporter-trace-otlp-${encoding}`);
const provider = new BasicTracerProvider({
  resource: resourceFromAttributes({ 'service.name': 'travel-desk' }),
  spanProcessors: [new SimpleSpanProcessor(new OTLPTraceExporter({ url }))],
});

function start(operation, subject, parent, more = {}) {
  const attributes = { 'gen_ai.operation.name': operation, ...more };
  const context = parent ? trace.setSpan(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
  return provider.getTracer('travel-desk').startSpan(`${operation} ${subject}`, { attributes }, context);
}
const usage = { 'gen_ai.request.model': 'gpt-4o', 'gen_ai.usage.input_tokens': 100, 'gen_ai.usage.output_tokens': 7 };
const asked = JSON.stringify([{ role: 'user', parts: [{ type: 'text', content: 'Book a train.' }] }]);

const root = start('invoke_agent', 'desk', undefined, { ...usage, 'gen_ai.input.messages': asked });
start('chat', 'gpt-4o', root, usage).end();
const launch = start('execute_tool', 'ask_rail', root);
const rail = start('invoke_agent', 'rail', launch, usage);
start('chat', 'gpt-4o', rail).setStatus({ code: SpanStatusCode.ERROR }).end();
start('chat', 'gpt-4o', rail, usage).end();
for (const span of [rail, launch, root]) span.end();
await provider.forceFlush();
await provider.shutdown();
console.log(root.spanContext().traceId);
