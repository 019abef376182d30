import type { JsonObject } from '../../schema/json';
import type { RecordContent } from '../record/record';
import { digest } from '../record/text';
import type { Redactor } from '../redact/redactor';
import { sanitise } from '../redact/sanitise';
import { BatchBuilder, type Batch, type Resource } from './batch';

/** Masks the records of one request as a decoder finds them. Nothing is stored that has not passed through here. */
export class Intake {
  private readonly builder = new BatchBuilder();

  constructor(
    private readonly redactor: Redactor,
    private readonly received = Date.now(),
  ) {}

  resource(attributes: JsonObject): Resource {
    const { value, json } = sanitise(attributes, this.redactor);
    return this.builder.resource(value, json);
  }

  add(content: RecordContent, resource: Resource): void {
    const { value, json } = sanitise(content, this.redactor);
    this.builder.add(value, { id: digest(resource.id + json), received: this.received, content: json }, resource);
  }

  finish(): Batch {
    return this.builder.finish();
  }
}
