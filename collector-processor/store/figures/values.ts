import { NO_VALUE, type Dimension, type Scope, type ValuesReply } from '../../../schema/figures';
import { select, type Database } from '../database';
import {
  allOf,
  CALL_DIMENSIONS,
  COLUMNS,
  filterConditions,
  filtered,
  OVERLAPS_RANGE,
  runsWith,
  scopeParams,
} from './scope';

const MAX_VALUES = 10_000;

/** The values that a dimension has in the runs of a scope. */
export async function readValues(db: Database, dimension: Dimension, scope: Scope): Promise<ValuesReply> {
  const ofCalls = CALL_DIMENSIONS.includes(dimension);
  const rows = await select<{ value: string }>(
    db,
    `SELECT DISTINCT toString(${COLUMNS[dimension]}) AS value
     FROM ${runsWith([dimension, ...filtered(scope)], OVERLAPS_RANGE)}
     WHERE ${allOf(filterConditions(scope))}
     ORDER BY lowerUTF8(value), value LIMIT ${MAX_VALUES}`,
    scopeParams(scope),
  );
  const values = rows.map(({ value }) => value || NO_VALUE);
  // Every run has rows with no model and rows with no tool.
  return { values: ofCalls && values.length ? [...new Set([NO_VALUE, ...values])] : values };
}
