import type { Command } from 'commander';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { packagePath } from '../package';
import { UserError } from '../user-error';
import { defaultServeOptions } from './admin';
import { runCollector, signInLink } from './serve';
import { addListenOptions, type ServeOptions } from './serve-options';

const RECORDINGS = packagePath('tests', 'fixtures', 'recordings');

interface Recorded {
  path: string;
  headers: Record<string, string>;
  text?: string;
  base64?: string;
}

async function replay(file: string, url: string): Promise<void> {
  const { requests } = JSON.parse(brotliDecompressSync(readFileSync(file)).toString()) as { requests: Recorded[] };
  const authorization = `Bearer ${process.env.TURNTREE_INGEST_TOKEN ?? 'none'}`;
  const send = async ({ path, headers, text, base64 = '' }: Recorded): Promise<void> => {
    const reply = await fetch(url + path, {
      method: 'POST',
      headers: { ...headers, authorization },
      body: text ?? Buffer.from(base64, 'base64'),
    });
    const answer = await reply.text();
    if (!reply.ok) throw new UserError(`The demo's recordings could not be loaded: ${answer}`);
  };
  await Promise.all(requests.map(send));
}

export function addDemoCommand(program: Command): void {
  addListenOptions(program.command('demo').description('serve recorded sessions from a temporary store')).action(
    async (listen: Pick<ServeOptions, 'port' | 'grpcPort' | 'host'>) => {
      const dataDir = mkdtempSync(join(tmpdir(), 'turntree-demo-'));
      process.once('exit', () => rmSync(dataDir, { recursive: true, force: true }));
      const collector = await runCollector({ ...defaultServeOptions(), ...listen, dataDir });
      const files = readdirSync(RECORDINGS, { recursive: true, encoding: 'utf8' }).filter((name) =>
        name.endsWith('.json.br'),
      );
      for (const file of files) await replay(join(RECORDINGS, file), collector.url);
      console.log(
        `The demo has ${files.length} recorded sessions, and is deleted when you stop it.\n  Open: ${signInLink(collector)}`,
      );
    },
  );
}
