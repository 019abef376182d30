// Writes made-up Claude Code history in the shape of the recorded transcripts. The same seed gives the same bytes.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const MODEL = 'claude-sonnet-4-5';
const SYLLABLES = 'ba con de er fi gen ho in jo ka lo man ne or pre qu re st ti un ver wa ex ly ze'.split(' ');

export interface History {
  bytes: number;
  turns: number;
  outputTokens: number;
}

class Writer {
  readonly total: History = { bytes: 0, turns: 0, outputTokens: 0 };
  private time = Date.UTC(2026, 0, 5);
  private readonly words: string[];
  private lines: string[] = [];
  private who: object = {};
  private parentUuid: string | null = null;

  constructor(
    private readonly home: string,
    private seed: number,
  ) {
    const word = (): string => this.many(1, 4, () => SYLLABLES[this.between(0, SYLLABLES.length - 1)]).join('');
    this.words = Array.from({ length: 20_000 }, word);
  }

  private random(): number {
    this.seed = (Math.imul(this.seed, 1_664_525) + 1_013_904_223) >>> 0;
    return this.seed / 2 ** 32;
  }

  private between(least: number, most: number): number {
    return least + Math.floor(this.random() * (most - least + 1));
  }

  private many<Item>(least: number, most: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: this.between(least, most) }, (_, index) => make(index));
  }

  private id(): string {
    return this.many(4, 4, () => this.between(2 ** 28, 2 ** 32 - 1).toString(16)).join('-');
  }

  /** A few words are common and most are rare, as in real text. */
  private prose(least: number, most: number): string {
    return this.many(least, most, () => this.words[Math.floor(this.random() ** 4 * this.words.length)]).join(' ');
  }

  /** Mostly short, and now and then some hundreds of lines. */
  private source(): string {
    const line = (i: number): string =>
      `${i + 1}\t  const ${this.prose(1, 1)} = ${this.prose(1, 1)}("${this.prose(1, 5)}");`;
    return this.many(1, 2 + Math.floor(this.random() ** 3 * 500), line).join('\n');
  }

  private row(fields: object): void {
    const uuid = this.id();
    const timestamp = new Date((this.time += this.between(20, 4000))).toISOString();
    const place = {
      userType: 'external',
      entrypoint: 'cli',
      cwd: '/home/dev/project',
      version: '2.1.358',
      gitBranch: 'main',
    };
    this.lines.push(JSON.stringify({ parentUuid: this.parentUuid, ...fields, uuid, timestamp, ...place, ...this.who }));
    this.parentUuid = uuid;
  }

  /** A row that is no part of the conversation, of about this many bytes. */
  private note(type: string, bytes: number): void {
    this.lines.push(JSON.stringify({ type, ...this.who, text: this.filler(bytes) }));
  }

  private filler(bytes: number): string {
    return this.prose(bytes >> 3, bytes >> 3).slice(0, bytes);
  }

  /** What each agent's file starts with. The sizes are those of the recordings, which leave out the vendor's prompts. */
  private describeSurroundings(): void {
    for (const bytes of [250, 450, 500, 400, 600, 150, 350, 100, 300, 200, 6800])
      this.row({ attachment: { type: 'environment', text: this.filler(bytes) }, type: 'attachment' });
    this.note('api-request-shape', 5000);
  }

  private respond(...blocks: { type: string; [field: string]: unknown }[]): void {
    const usage = {
      input_tokens: this.between(2, 40),
      cache_creation_input_tokens: this.between(100, 3000),
      cache_read_input_tokens: this.between(9000, 150_000),
      output_tokens: this.between(40, 900),
      cache_creation: { ephemeral_1h_input_tokens: 0, ephemeral_5m_input_tokens: 0 },
      output_tokens_details: { thinking_tokens: 0 },
      server_tool_use: { web_search_requests: 0, web_fetch_requests: 0 },
      service_tier: 'standard',
      speed: 'standard',
      iterations: [],
    };
    this.total.outputTokens += usage.output_tokens;
    const stop_reason = blocks.at(-1)!.type === 'tool_use' ? 'tool_use' : 'end_turn';
    const message = { id: `msg_${this.id()}`, type: 'message', role: 'assistant', model: MODEL, stop_reason, usage };
    const requestId = `req_${this.id()}`;
    const thinking = {
      type: 'thinking',
      thinking: this.prose(10, 120),
      signature: this.many(8, 24, () => this.id()).join(''),
    };
    const request = { requestId, requestRef: this.id(), requestedModel: MODEL, effort: 'medium', madeBy: 'model' };
    this.note('api-request', 1200);
    this.note('last-prompt', 100);
    for (const block of [thinking, ...blocks])
      this.row({ message: { ...message, content: [block] }, ...request, type: 'assistant' });
  }

  private useTool(name: string, input: object, run: (id: string) => [output: string, details: object]): void {
    const id = `toolu_${this.id()}`;
    this.respond({ type: 'text', text: this.prose(4, 30) }, { type: 'tool_use', id, name, input });
    const [content, toolUseResult] = run(id);
    this.row({
      type: 'user',
      message: { role: 'user', content: [{ tool_use_id: id, type: 'tool_result', content }] },
      toolUseResult,
    });
  }

  private work(): void {
    this.many(1, 14, () => {
      const filePath = `/home/dev/project/${this.prose(2, 3).replaceAll(' ', '/')}.ts`;
      const content = this.source();
      if (this.random() < 0.7)
        return this.useTool('Read', { file_path: filePath }, () => [content, { file: { filePath, content } }]);
      const edit = { file_path: filePath, old_string: this.prose(3, 40), new_string: this.prose(3, 80) };
      this.useTool('Edit', edit, () => [`The file ${filePath} has been updated.`, { ...edit, originalFile: content }]);
    });
    this.respond({ type: 'text', text: this.prose(20, 250) });
  }

  private delegate(folder: string, sessionId: string): void {
    const input = { description: this.prose(2, 5), prompt: this.prose(20, 120), subagent_type: 'Explore' };
    this.useTool('Agent', input, (toolUseId) => {
      const agentId = `a${this.id().slice(0, 16)}`;
      const path = join(folder, sessionId, 'subagents', `agent-${agentId}`);
      this.file(`${path}.jsonl`, { sessionId, agentId, isSidechain: true }, () => {
        this.row({ type: 'user', message: { role: 'user', content: input.prompt } });
        this.work();
      });
      writeFileSync(
        `${path}.meta.json`,
        JSON.stringify({ agentType: 'Explore', description: input.description, toolUseId }),
      );
      return [this.prose(20, 250), { status: 'completed', agentId }];
    });
  }

  private file(path: string, who: object, write: () => void): void {
    const outer = { lines: this.lines, who: this.who, parentUuid: this.parentUuid };
    Object.assign(this, { lines: [], who, parentUuid: null });
    this.describeSurroundings();
    write();
    const bytes = Buffer.from(`${this.lines.join('\n')}\n`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes);
    this.total.bytes += bytes.length;
    Object.assign(this, outer);
  }

  session(): void {
    const sessionId = this.id();
    const folder = join(this.home, '.claude', 'projects', `-home-dev-project${this.between(1, 12)}`);
    this.file(join(folder, `${sessionId}.jsonl`), { sessionId, isSidechain: false }, () => {
      this.many(1, 20, () => {
        const promptId = this.id();
        this.row({
          promptId,
          type: 'user',
          message: { role: 'user', content: this.prose(5, 80) },
          turnPromptId: promptId,
        });
        this.total.turns++;
        if (this.random() < 0.3) this.delegate(folder, sessionId);
        this.work();
      });
    });
  }
}

export function writeHistory(home: string, bytes: number, seed = 1): History {
  const writer = new Writer(home, seed);
  while (writer.total.bytes < bytes) writer.session();
  return writer.total;
}
