import type { JsonObject } from '../../../schema/json';
import type { Outcome } from '../../../schema/turn';
import type { KeepText } from '../../record/text';
import { asBoolean, asCount, asNumber, asString } from '../../record/values';
import type { GenAiFact } from './facts';

const OUTCOMES: readonly Outcome[] = ['ok', 'error', 'denied', 'interrupted', 'cancelled', 'unknown', 'open'];

/** Adds what another Turntree wrote on a span that it forwarded, for which the conventions have no name. */
export function withForwardedFields(fact: GenAiFact, attributes: JsonObject, keep: KeepText): GenAiFact {
  const outcome = OUTCOMES.find((name) => name === attributes['turntree.outcome']);
  if (!outcome) return fact;
  const text = (name: string): string | undefined => asString(attributes[`turntree.${name}`]);
  return {
    ...fact,
    outcome,
    placeholder: asBoolean(attributes['turntree.placeholder']),
    failedAttempts: asCount(attributes['turntree.failed_attempts']),
    // An estimate is made again, and so stays marked as one.
    costUsd: asBoolean(attributes['turntree.cost_estimated']) ? undefined : asNumber(attributes['turntree.cost_usd']),
    input: keep(text('prompt')) ?? fact.input,
    result: keep(text('result')) ?? fact.result,
    error: keep(text('error')),
    description: keep(text('description')) ?? fact.description,
    editedFile: keep(text('editedFile')) ?? fact.editedFile,
    context: { user: text('user'), team: text('team'), repository: text('repository'), branch: text('branch') },
  };
}
