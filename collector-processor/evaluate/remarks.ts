// Feedback and scores are remarks on a turn of any vendor, so no adapter reads them.
import type { TelemetryRecord } from '../record/record';
import type { KeepText } from '../record/text';
import { readFeedback } from './feedback';
import { isScoreLog, readScores } from './scores';

/** Whether a record is nothing but a remark. It is then stored under its first remark's key. */
export function isRemark(record: TelemetryRecord): boolean {
  return record.source === 'feedback' || isScoreLog(record);
}

/** A record's remarks as facts, each with its whole stored key. */
export function remarksIn(record: TelemetryRecord, keep: KeepText): { key: string; fact: unknown }[] {
  return record.source === 'feedback' ? [readFeedback(record)] : readScores(record, keep);
}
