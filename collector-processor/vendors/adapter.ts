import type { LogLevel, TranscriptStep, VendorInfo } from '../../schema/api';
import type { JsonObject } from '../../schema/json';
import type { Role } from '../../schema/turn';
import type { TelemetryRecord } from '../record/record';
import type { KeepText } from '../record/text';
import type { Observation, Origin } from './observation';

/** What assembly needs of one record. `Data` is stored as JSON, so keep it small; text goes in as references. */
export interface Fact<Data = unknown> extends Origin {
  data: Data;
}

export interface Extraction<Data = unknown> {
  /** What the record is stored under: its session if it names one, else its thread or trace. */
  key: string;
  /** Other keys whose facts must be assembled together with this key's. Links may come late, and from either side. */
  links?: string[];
  /** Left out for noise, which then costs no assembly. */
  fact?: Data;
  /** For a log: which run it belongs to (see `logScopes`). Its key must be one that the turn has a fact under. */
  log?: { scope: string; noise?: boolean; level?: LogLevel };
  /** A shape that the adapter does not know, by a short name. It is counted on the status endpoint. */
  unknown?: string;
}

/** What the store knows of the run whose transcript is wanted. A file may hold other runs too. */
export interface TranscriptRun {
  role: Role;
  sessionId: string;
  /** The `nativeId` of the turn's or the subagent's observation. */
  nativeId?: string;
  start: number;
  /** Null while the run is open. */
  end: number | null;
  /** Whole, and with secrets masked, which the file's are not. Null if it was not exported. */
  prompt: string | null;
  /** The `nativeId` of each of the run's stored calls. */
  callIds: ReadonlySet<string>;
  /** Its turn's place among the session's stored turns, from 1. The file may begin with turns that were never stored. */
  turnIndex: number;
}

export interface TranscriptReader {
  /** The only folders that transcripts are read from by default. */
  roots(home: string, env: NodeJS.ProcessEnv): string[];
  /**
   * Turns the parsed lines of one file into the steps of one run, in order, with whole texts. Lines may have any shape.
   * The caller opens, limits, masks and cuts, and may stop early.
   */
  steps(lines: AsyncIterable<JsonObject>, run: TranscriptRun): AsyncIterable<TranscriptStep>;
}

/** All that the collector knows of one vendor. `extract` and `observe` read no clock and do no I/O. */
export interface Adapter<Data = unknown> extends VendorInfo {
  /** The first adapter in the registry that owns a record gets it. Runs on every record, so keep it quick. */
  owns(record: TelemetryRecord): boolean;
  extract(record: TelemetryRecord, keep: KeepText): Extraction<Data>;
  /** Gets the facts of all linked keys, each once, ordered by time and then id. It must not change them. */
  observe(facts: readonly Fact<Data>[]): Observation[];
  /** The command's words; the caller quotes them. */
  resumeCommand?(sessionId: string): string[];
  transcripts?: TranscriptReader;
}
