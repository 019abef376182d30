import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { BIN, removeFolder, scratchFolder, waitFor } from './support/collector';
import { loadRecordings } from './support/recordings';

test('the demo serves every recording through its sign-in link, and leaves nothing behind', async () => {
  const home = scratchFolder();
  const demo = spawn(process.execPath, [BIN, 'demo', '--port', '0', '--grpc-port', '0'], {
    env: { HOME: home, TMPDIR: home },
  });
  const exited = once(demo, 'close');
  let output = '';
  for (const stream of [demo.stdout, demo.stderr]) stream.on('data', (chunk) => (output += chunk));
  try {
    await waitFor(() => output.includes('Open: ') || demo.exitCode !== null);
    expect(output).toMatch(/Open: http/);
    const link = /Open: (\S+)/.exec(output)[1];
    const cookie = (await fetch(link, { redirect: 'manual' })).headers.get('set-cookie').split(';')[0];
    const get = async (path) => (await fetch(new URL(`/api/v1/${path}`, link), { headers: { cookie } })).json();

    await waitFor(async () => (await get('status')).pending === 0);
    const wanted = loadRecordings().flatMap(({ truth }) => truth.sessions);
    const { sessions } = await get('sessions?limit=1000');
    expect(sessions.map(({ id, turnCount }) => `${id} ${turnCount}`).sort()).toEqual(
      wanted.map(({ id, turns }) => `${id} ${turns.length}`).sort(),
    );

    demo.kill('SIGINT');
    expect((await exited)[0]).toBe(0);
    expect(readdirSync(home)).toEqual([]);
  } finally {
    demo.kill('SIGKILL');
    await exited;
    removeFolder(home);
  }
});
