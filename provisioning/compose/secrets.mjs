// Makes the stack's secrets at its first start, and gives each service a file with only those that it needs.
// Usage: secrets.mjs FOLDER [show]
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const [folder, command] = process.argv.slice(2);

function write(path, text, mode) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.new`, text, { mode, flush: true });
  renameSync(`${path}.new`, path);
}

function secret(name) {
  const path = join(folder, 'all', name);
  if (!existsSync(path)) write(path, randomBytes(24).toString('hex'), 0o600);
  return readFileSync(path, 'utf8');
}

const environments = {
  clickhouse: { CLICKHOUSE_PASSWORD: secret('clickhouse-password'), TURNTREE_SQL_PASSWORD: secret('sql-password') },
  collector: {
    TURNTREE_CLICKHOUSE_PASSWORD: secret('clickhouse-password'),
    TURNTREE_INGEST_TOKEN: secret('ingest-token'),
    TURNTREE_VIEWER_TOKEN: secret('viewer-token'),
  },
  grafana: {
    GF_SECURITY_ADMIN_PASSWORD: secret('grafana-password'),
    GF_SECURITY_SECRET_KEY: secret('grafana-key'),
    TURNTREE_SQL_PASSWORD: secret('sql-password'),
    TURNTREE_VIEWER_TOKEN: secret('viewer-token'),
  },
};

for (const [service, variables] of Object.entries(environments)) {
  // A variable that the user has set wins. Each service runs as another user, and mounts only its own file.
  const lines = Object.entries(variables).map(([name, value]) => `export ${name}="\${${name}:-${value}}"\n`);
  write(join(folder, service, 'env'), lines.join(''), 0o644);
}

// The first start's output goes to Docker's logs, so it holds no secret.
console.log(
  command === 'show'
    ? `Grafana:       admin / ${secret('grafana-password')}
Ingest token:  ${secret('ingest-token')}
Viewer token:  ${secret('viewer-token')}`
    : 'To see the passwords: docker compose run --rm secrets show',
);
