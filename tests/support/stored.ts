import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../collector-processor/package';

/** Runs SQL on the embedded store of a collector that has stopped. The engine takes one folder a process. */
export function queryStopped(dataDir: string, sql: string): string {
  const script = `const db = new (require('chdb').Session)(process.argv[1]); db.query('USE turntree');
    require('fs').writeFileSync(1, db.query(process.argv[2], 'TSV')); db.close();`;
  return execFileSync(process.execPath, ['-e', script, join(dataDir, 'clickhouse'), sql], {
    cwd: packagePath(),
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
}

/** Every row of every table, replaced and retracted ones too. */
export function everythingStored(dataDir: string): string {
  const tables = queryStopped(
    dataDir,
    "SELECT name FROM system.tables WHERE database = 'turntree' AND engine LIKE '%MergeTree'",
  );
  return queryStopped(
    dataDir,
    tables
      .trim()
      .split('\n')
      .map((table) => `SELECT toString(tuple(*)) FROM ${table}`)
      .join(' UNION ALL '),
  );
}

/** The files under a folder that hold a text, uncompressed. */
export function filesHolding(folder: string, text: string): string[] {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
  return files.map((file) => join(file.parentPath, file.name)).filter((path) => readFileSync(path).includes(text));
}

/** All that the API says of what is stored. */
export async function allReplies(collector) {
  const [{ sessions }, { turns }] = [
    await collector.get('sessions?limit=1000'),
    await collector.get('turns?limit=1000'),
  ];
  const details = [];
  for (const { id } of turns) {
    const turn = await collector.get(`turns/${id}`);
    details.push(
      turn,
      await collector.get(`turns/${id}/logs?noise=true&limit=1000`),
      await collector.get(`turns/${id}/spans/${turn.spans.at(-1).id}`),
    );
  }
  return { sessions, turns, details };
}
