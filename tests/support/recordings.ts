import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { packagePath } from '../../collector-processor/package';

const FOLDER = packagePath('tests', 'fixtures', 'recordings');

export interface Request {
  path: string;
  headers: Record<string, string>;
  body: string | Buffer;
}

/** `name` is a vendor and the start of a file name, such as `claude-code/03`. */
export function loadRecording(name: string) {
  const [vendor, start] = name.split('/');
  const file = readdirSync(join(FOLDER, vendor)).find((candidate) => candidate.startsWith(start));
  const { truth, requests, home } = JSON.parse(
    brotliDecompressSync(readFileSync(join(FOLDER, vendor, file))).toString(),
  );
  return {
    name: `${vendor}/${file.replace('.json.br', '')}`,
    truth,
    sessionId: truth.sessions[0].id as string,
    requests: requests.map(({ path, headers, text, base64 }) => ({
      path,
      headers,
      body: text ?? Buffer.from(base64, 'base64'),
    })) as Request[],
    /** Lays out the agent's transcripts under a scratch home. */
    writeHome(folder: string) {
      for (const [path, bytes] of Object.entries<string>(home)) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        writeFileSync(join(folder, path), bytes, 'latin1');
      }
    },
  };
}

export type Recording = ReturnType<typeof loadRecording>;

/** One vendor's recordings, or all. */
export function loadRecordings(vendor?: string): Recording[] {
  return (vendor ? [vendor] : readdirSync(FOLDER)).flatMap((each) =>
    readdirSync(join(FOLDER, each)).map((file) => loadRecording(`${each}/${file}`)),
  );
}

export function hookRequest(vendor: string, payload: object, time?: number): Request {
  const headers = {
    'content-type': 'application/json',
    ...(time === undefined ? {} : { 'x-turntree-time': String(time) }),
  };
  return { path: `/v1/hooks/${vendor}`, headers, body: JSON.stringify(payload) };
}
