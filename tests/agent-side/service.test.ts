import { launchd } from '../../collector-processor/client/service/definitions';
import { newMachine } from './machine';

const TOKEN = 'ingest-token-0123456789';
const FILE =
  process.platform === 'darwin'
    ? 'Library/LaunchAgents/dev.turntree.collector.plist'
    : '.config/systemd/user/turntree.service';

function withManager(script: string) {
  const machine = newMachine();
  for (const name of ['systemctl', 'launchctl']) machine.write(`bin/${name}`, `#!/bin/sh\n${script}\n`, 0o755);
  return { machine, env: { PATH: machine.path('bin'), TURNTREE_INGEST_TOKEN: TOKEN } };
}

test('writes a private definition, starts it, and removes it again', async () => {
  const { machine, env } = withManager('echo "$@" >> "$HOME/calls"');
  expect((await machine.run(['service', 'install', '--port', '5000', '--data-dir', 'my data'], { env })).code).toBe(0);
  expect(machine.mode(FILE)).toBe(0o600);
  expect(machine.read(FILE)).toContain(machine.path('my data'));
  expect(
    machine
      .read(FILE)
      .split('\n')
      .filter((line) => line.includes(TOKEN)),
  ).toEqual([expect.stringContaining('TURNTREE_INGEST_TOKEN')]);
  expect(machine.read('calls')).toMatch(/--user restart turntree|bootstrap/);

  await machine.run(['service', 'uninstall'], { env });
  expect(machine.read('calls')).toMatch(/--user disable --now turntree|bootout/);
  expect(machine.snapshot()[FILE]).toBeUndefined();
});

test("passes on the service manager's reason for a failure", async () => {
  const { machine, env } = withManager('echo "No user bus" >&2; exit 1');
  expect(await machine.run(['service', 'install'], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No user bus'),
  });
});

test('a launchd agent keeps markup in a path as text', () => {
  expect(launchd.definition({ command: ['/R&D/<node>'], variables: {}, home: '/Users/dev' })).toContain(
    '<string>/R&#38;D/&#60;node&#62;</string>',
  );
});
