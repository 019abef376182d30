import type { IncomingMessage } from 'node:http';
import type { StatusReply } from '../../schema/api';
import type { Batch } from '../pipeline/batch';
import type { Probes } from '../pipeline/probes';
import type { Redactor } from '../redact/redactor';
import type { Database } from '../store/database';
import type { Texts } from '../store/texts';
import type { Trees } from './trees';

/** What the handlers of a running collector work with. */
export interface ApiContext {
  db: Database;
  texts: Texts;
  trees: Trees;
  redactor: Redactor;
  probes: Probes;
  /** Folders that transcripts may be read from, besides the vendors' own. */
  transcriptRoots: readonly string[];
  status(): Promise<StatusReply>;
  /** Stores records, as ingest does. */
  accept(batch: Batch): Promise<void>;
}

export interface ApiRequest {
  /** The values of the path's `:name` parts, in order. */
  parts: string[];
  query: URLSearchParams;
  raw: IncomingMessage;
}

/** A reply that is JSON already. */
export class JsonText {
  constructor(readonly text: string) {}
}

/** A request under /api/v1/. Its handler returns the JSON reply, or throws a `Refusal`. */
export interface Route {
  method?: 'GET' | 'POST';
  /** Such as `turns/:id/agents`. */
  path: string;
  handle(context: ApiContext, request: ApiRequest): Promise<unknown>;
}
