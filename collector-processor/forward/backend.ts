import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import type { ReadableSpan } from '@opentelemetry/sdk-trace-base';
import { messageOf } from '../user-error';

/** Statuses that blame the spans. Any other failure, a wrong token included, may pass. */
const BAD_SPANS = [400, 413, 422];
const TOO_LARGE = 413;

/** A bare address means the standard path. */
function tracesUrl(url: URL): string {
  return url.pathname === '/' ? Object.assign(new URL(url), { pathname: '/v1/traces' }).href : url.href;
}

/** The exporter takes its headers from these variables. In an agent's shell they hold the key to some other endpoint. */
function forgetOthersHeaders(url: URL): void {
  for (const prefix of ['OTEL_EXPORTER_OTLP', 'OTEL_EXPORTER_OTLP_TRACES']) {
    const endpoint = process.env[`${prefix}_ENDPOINT`];
    if (endpoint && URL.parse(endpoint)?.origin !== url.origin) delete process.env[`${prefix}_HEADERS`];
  }
}

/** An OTLP/HTTP endpoint. */
export class Backend {
  /** Counts of spans, since the collector started. */
  sent = 0;
  rejected = 0;
  private readonly exporter: OTLPTraceExporter;

  constructor(private readonly url: URL) {
    forgetOthersHeaders(url);
    this.exporter = new OTLPTraceExporter({ url: tracesUrl(url) });
  }

  /** Resolves once the spans are taken or refused for good, and rejects if they should be sent again. */
  async send(spans: ReadableSpan[]): Promise<void> {
    const { code, error } = await new Promise<{ code: number; error?: Error & { code?: unknown } }>((resolve) =>
      this.exporter.export(spans, resolve),
    );
    if (code === 0) {
      this.sent += spans.length;
    } else if (error?.code === TOO_LARGE && spans.length > 1) {
      await this.send(spans.slice(0, spans.length >> 1));
      await this.send(spans.slice(spans.length >> 1));
    } else if (BAD_SPANS.includes(Number(error?.code))) {
      if (!this.rejected) console.error(`${this.url.host} rejects some forwarded spans: ${messageOf(error)}`);
      this.rejected += spans.length;
    } else {
      throw new Error(`${this.url.host}: ${error?.message || error?.code}`);
    }
  }
}
