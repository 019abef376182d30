import type { JsonObject } from '../../../schema/json';
import type { Outcome } from '../../../schema/turn';
import type { TelemetryRecord } from '../../record/record';
import type { KeepText } from '../../record/text';
import { asCount, asNumber, asObject, asString } from '../../record/values';
import type { Extraction } from '../adapter';
import { readInput } from './content';
import type { Data } from './facts';

type Read = (facts: JsonObject, content: JsonObject, time: number, keep: KeepText) => Data | undefined;

const TOOL_OUTCOMES: Outcome[] = ['ok', 'error', 'denied', 'interrupted'];

const prompt: Read = (facts, content, _time, keep) => {
  const notifies = asObject(facts.notifies);
  return {
    type: 'prompt',
    text: keep(asString(content.text)),
    command: facts.command ? true : undefined,
    notifies: notifies && { agent: asString(notifies.agent) ?? '', tool: asString(notifies.tool) },
    version: asString(facts.version),
    number: asCount(facts.number),
    branch: asString(facts.branch),
    transcriptPath: asString(facts.path),
  };
};

const task: Read = (facts, content, _time, keep) => ({
  type: 'subagent',
  step: 'start',
  agent: asString(facts.agent) ?? '',
  agentType: asString(facts.agentType),
  launcher: asString(facts.launcher),
  prompt: keep(asString(content.text)),
  transcriptPath: asString(facts.path),
});

const interrupt: Read = (facts) => {
  const agent = asString(facts.agent);
  return agent
    ? { type: 'subagent', step: 'stop', agent, outcome: 'interrupted' }
    : { type: 'turnEnd', outcome: 'interrupted' };
};

const llm: Read = (facts, content, time, keep) => {
  const [usage, text, failed] = [asObject(facts.usage), keep(asString(content.text)), facts.failed === true];
  return {
    type: 'llm',
    request: asString(facts.requestId),
    response: asString(facts.messageId),
    purpose: asString(facts.purpose),
    model: asString(facts.model),
    start: asNumber(facts.start) ?? time,
    end: time,
    outcome: failed ? 'error' : 'ok',
    usage: usage && {
      input: asCount(usage.input),
      output: asCount(usage.output),
      cacheRead: asCount(usage.cacheRead),
      cacheWrite: asCount(usage.cacheWrite),
      cacheWrite1h: asCount(usage.cacheWrite1h),
    },
    failedAttempts: (asCount(facts.retries) ?? 0) + Number(failed) || undefined,
    final: facts.final === true,
    text: failed ? undefined : text,
    error: failed ? text : undefined,
  };
};

const tool: Read = (facts, content, time, keep) => {
  const [id, name, agentType] = [asString(facts.toolId), asString(facts.name), asString(facts.agentType)];
  if (!id) return undefined;
  const outcome = TOOL_OUTCOMES.find((known) => known === facts.outcome);
  const { task, editedFile } = readInput(name, asObject(content.input), keep);
  const [output, launched] = [keep(content.output), asObject(facts.launched)];
  const agent = asString(launched?.agent);
  return {
    type: 'tool',
    id,
    step: outcome ? 'post' : 'pre',
    name,
    request: asString(facts.requestId),
    start: asNumber(facts.start) ?? time,
    end: outcome && time,
    outcome,
    input: keep(content.input),
    result: outcome === 'ok' ? output : undefined,
    error: outcome === 'ok' ? undefined : output,
    editedFile,
    task: task ?? (agentType ? { type: agentType } : undefined),
    launched:
      launched && agent
        ? {
            agent,
            background: launched.background ? true : undefined,
            tokens: asCount(launched.tokens),
            toolUses: asCount(launched.toolUses),
          }
        : undefined,
  };
};

const KINDS = new Map(Object.entries({ prompt, task, interrupt, llm, tool }));

/** Reads what `history-entries.ts` writes. */
export function extractHistory({ attributes: facts, body, time }: TelemetryRecord, keep: KeepText): Extraction<Data> {
  const [session, kind = 'an entry of no kind'] = [asString(facts.session), asString(facts.kind)];
  const fact = session && KINDS.get(kind)?.(facts, asObject(body) ?? {}, time, keep);
  if (!fact) return { key: session ?? '', unknown: kind };
  fact.promptId = asString(facts.promptId);
  fact.agent = asString(facts.agent) ?? fact.agent;
  fact.row = asString(facts.row);
  // Sessions that hold the same prompt are assembled together, so that it counts in one of them.
  return { key: session, fact, links: facts.maybeCopy && fact.row ? [`row:${fact.row}`] : undefined };
}
