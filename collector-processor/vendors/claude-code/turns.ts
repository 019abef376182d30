import { countWhile, entry } from '../../record/collections';
import type { Fact } from '../adapter';
import type { Position, PromptData } from './facts';

export interface TurnFacts {
  key: string;
  start: number;
  prompts: Fact<PromptData>[];
}

/** A prompt's hook, log and root span start within this time of each other. */
export const SAME_PROMPT_MS = 2000;

/** Finds a session's turns. A turn's key is its prompt id where that is known, else the id of its root span. */
export class Turns {
  private readonly byKey = new Map<string, TurnFacts>();
  /** Null where several prompts name one span, as they do under a trace parent from outside. */
  private readonly promptOfSpan = new Map<string, string | null>();
  private readonly spanOfPrompt = new Map<string, string>();
  private ordered: TurnFacts[] = [];

  /** `work` is all that the main agent did, which can tie spans to prompts and prove turns whose prompt was lost. */
  constructor(prompts: readonly Fact<PromptData>[], work: readonly (Position & { start: number })[]) {
    for (const { promptId, under } of prompts.map((fact) => fact.data)) {
      if (!promptId || !under) continue;
      const known = this.promptOfSpan.get(under);
      this.promptOfSpan.set(under, known === undefined || known === promptId ? promptId : null);
    }
    for (const { promptId, under } of work) {
      if (promptId && under && !this.promptOfSpan.has(under)) this.promptOfSpan.set(under, promptId);
    }
    this.tieLooseHooks(prompts);

    const keyless: Fact<PromptData>[] = [];
    for (const fact of prompts) {
      const key = this.keyOf(fact.data);
      if (key) this.open(key, fact.time).prompts.push(fact);
      else keyless.push(fact);
    }
    for (const call of work) {
      const key = this.keyOf(call);
      if (key && !this.byKey.has(key)) this.open(key, call.start);
    }
    this.sort();
    this.placeKeyless(keyless);
  }

  get all(): readonly TurnFacts[] {
    return this.ordered;
  }

  /** The turn of the main agent's record. */
  of(position: Position, time: number): string {
    const key = this.keyOf(position);
    return key && this.byKey.has(key) ? key : this.at(time, key);
  }

  /** The turn of something that can outlast its turn, where the prompt id may already be the next one. */
  startedIn({ under, promptId }: Position, time: number, untimed?: boolean): string {
    const key = (under && this.keyOf({ under })) || '';
    if (this.byKey.has(key)) return key;
    const named = this.byKey.get(promptId ?? '');
    if (named && (untimed || named.start <= time)) return named.key;
    return this.at(time, promptId);
  }

  private at(time: number, fallbackKey = 'turn'): string {
    if (!this.ordered.length) this.ordered = [this.open(fallbackKey, time)];
    return this.ordered[Math.max(0, countWhile(this.ordered, (turn) => turn.start <= time) - 1)]!.key;
  }

  private keyOf({ promptId, under }: Position): string | undefined {
    if (promptId) return promptId;
    const prompt = under && this.promptOfSpan.get(under);
    return prompt === null ? undefined : (prompt ?? under);
  }

  /** With spans and HTTP hooks but no logs, a turn with no tool call has only its text and order to join them by. */
  private tieLooseHooks(prompts: readonly Fact<PromptData>[]): void {
    for (const [span, prompt] of this.promptOfSpan) if (prompt) this.spanOfPrompt.set(prompt, span);
    const looseRoots = prompts.filter(({ source, data }) => source === 'span' && !this.promptOfSpan.has(data.under!));
    for (const { data, time, untimed } of looseRoots.length ? prompts : []) {
      if (!data.promptId || this.spanOfPrompt.has(data.promptId)) continue;
      const i = looseRoots.findIndex((root) =>
        untimed && root.data.text && data.text
          ? root.data.text === data.text
          : Math.abs(root.time - time) < SAME_PROMPT_MS,
      );
      if (i < 0) continue;
      const span = looseRoots.splice(i, 1)[0]!.data.under!;
      this.promptOfSpan.set(span, data.promptId);
      this.spanOfPrompt.set(data.promptId, span);
    }
  }

  /** Relayed hooks and older transcripts may carry no prompt id. */
  private placeKeyless(keyless: readonly Fact<PromptData>[]): void {
    if (!keyless.length) return;
    const turnOfRow = new Map(
      this.ordered.flatMap((turn) => turn.prompts.map(({ data }) => [data.row, turn] as const)),
    );
    for (const fact of keyless) {
      const { row } = fact.data;
      const turn = (row ? turnOfRow.get(row) : undefined) ?? this.near(fact) ?? this.open(row ?? fact.id, fact.time);
      turn.prompts.push(fact);
      turnOfRow.set(row, turn);
    }
    this.sort();
  }

  private near({ time, source }: Fact): TurnFacts | undefined {
    const after = countWhile(this.ordered, (turn) => turn.start <= time);
    return this.ordered
      .slice(Math.max(0, after - 1), after + 1)
      .filter(
        (turn) =>
          Math.abs(turn.start - time) < SAME_PROMPT_MS && !turn.prompts.some((other) => other.source === source),
      )
      .sort((a, b) => Math.abs(a.start - time) - Math.abs(b.start - time))[0];
  }

  private open(key: string, start: number): TurnFacts {
    return entry(this.byKey, key, () => ({ key, start, prompts: [] }));
  }

  private sort(): void {
    for (const turn of this.byKey.values()) turn.start = turn.prompts.find((fact) => !fact.untimed)?.time ?? turn.start;
    this.ordered = [...this.byKey.values()].sort((a, b) => a.start - b.start);
  }
}
