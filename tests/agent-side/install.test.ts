import { cpSync, lstatSync, rmSync, symlinkSync } from 'node:fs';
import { packagePath } from '../../collector-processor/package';
import { Settings } from '../../collector-processor/client/install/settings';
import { newMachine, startSink, VENDORS } from './machine';

const TOKEN = 'ingest+token/0123456789==';
const REMOTE = 'https://turntree.example.com';
const CLAUDE = '.claude/settings.json';
const USER_FILES = {
  [CLAUDE]:
    '{\n\t// mine\n\t"model": "opus", // the best\n\t"env": { "EDITOR": "vi" },\n\t"hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }] }\n}',
  '.codex/config.toml':
    '# mine\nmodel = "gpt"\n\n[otel]\nenvironment = "dev" # here\nlog_user_prompt = false\n\n[tui]\nx = 1',
  '.codex/hooks.json': '',
  '.gemini/settings.json': '\uFEFF{\r\n  "theme": "dark",\r\n}\r\n',
  '.config/opencode/opencode.jsonc': '/* mine */\n{"experimental":{"batch_tool":true}}',
  '.cursor/hooks.json': '{"version":1,"hooks":{"stop":[{"command":"./mine.sh"}]}}\n',
  '.codeium/windsurf/hooks.json': '{}',
};
const settingsOf = (machine, name: string) => JSON.parse(JSON.stringify(new Settings(name, machine.read(name)).value));

test.each([
  ['settings of their own', USER_FILES],
  ['empty folders', Object.fromEntries(Object.keys(USER_FILES).map((name) => [`${name}.other`, '']))],
])(
  'connects every agent found, changes nothing the second time, and restores each byte, for users with %s',
  async (_, files) => {
    const machine = newMachine(files);
    const before = machine.snapshot();
    const first = await machine.run(['install', '--token-stdin', '--team', 'R&D, "core"'], { input: `${TOKEN}\r\n` });
    expect(first.code).toBe(0);
    expect(first.stdout.match(/sends to/g)).toHaveLength(VENDORS.length);
    expect(first.stdout).toContain('/hooks and approve');
    expect(first.stdout).not.toContain(TOKEN);

    const installed = machine.snapshot();
    const withToken = Object.entries(installed).filter(([, content]) => content.includes(TOKEN));
    expect(withToken.map(([name]) => name)).toEqual(
      expect.arrayContaining([CLAUDE, '.codex/config.toml', '.gemini/settings.json']),
    );
    expect(withToken.filter(([, content]) => !content.startsWith('100600'))).toEqual([]);
    expect(settingsOf(machine, CLAUDE).env.OTEL_EXPORTER_OTLP_HEADERS).toBe(`Authorization=Bearer ${TOKEN}`);

    await machine.run(['install']);
    expect(machine.snapshot()).toEqual(installed);
    await machine.run(['install', '--endpoint', REMOTE]);
    expect(JSON.stringify(Object.keys(USER_FILES).map((name) => machine.snapshot()[name]))).not.toMatch(
      /127\.0\.0\.1|Bearer/,
    );
    expect((await machine.run(['uninstall'])).code).toBe(0);
    expect(machine.snapshot()).toEqual(before);
  },
);

test('keeps what the user changed after the install', async () => {
  const machine = newMachine(USER_FILES);
  await machine.run(['install']);
  const edit = (text: string) => text.replace('mine', 'ours').replace('dark', 'light');
  for (const name of Object.keys(USER_FILES)) machine.write(name, edit(machine.read(name)));
  await machine.run(['uninstall']);
  for (const [name, text] of Object.entries(USER_FILES)) expect(machine.read(name)).toBe(edit(text));
});

test('keeps a value of ours that the user changed, and a hook that they put in our group', async () => {
  const machine = newMachine();
  await machine.run(['install', 'claude-code']);
  const settings = machine.json(CLAUDE);
  settings.env.OTEL_LOG_USER_PROMPTS = '0';
  settings.hooks.Stop[0].hooks.push({ command: 'say done' });
  machine.write(CLAUDE, JSON.stringify(settings));
  await machine.run(['uninstall', 'claude-code']);
  expect(machine.json(CLAUDE)).toEqual({
    env: { OTEL_LOG_USER_PROMPTS: '0' },
    hooks: { Stop: [{ hooks: [{ command: 'say done' }] }] },
  });
});

test('with no record of an earlier install, neither doubles its hooks nor leaves them', async () => {
  const machine = newMachine();
  const forget = () => rmSync(machine.path('.config'), { recursive: true });
  await machine.run(['install', 'cursor']);
  forget();
  await machine.run(['install', 'cursor', '--endpoint', REMOTE]);
  expect(machine.json('.cursor/hooks.json').hooks.stop).toEqual([
    expect.objectContaining({ command: expect.stringContaining(REMOTE) }),
  ]);
  forget();
  await machine.run(['uninstall', 'cursor']);
  expect(machine.read('.cursor/hooks.json')).not.toContain('turntree');
});

test('a dry run shows a diff with no token, and writes nothing', async () => {
  const machine = newMachine(USER_FILES);
  const before = machine.snapshot();
  const { stdout } = await machine.run(['install', '--dry-run'], { env: { TURNTREE_INGEST_TOKEN: TOKEN } });
  expect(stdout).toContain('-log_user_prompt = false\n+log_user_prompt = true');
  expect(stdout).not.toContain(TOKEN);
  expect(machine.snapshot()).toEqual(before);
});

test('a collector on another machine gets no content unless the user asks', async () => {
  const machine = newMachine(USER_FILES);
  const { stdout } = await machine.run(['install', '--endpoint', REMOTE]);
  expect(stdout.match(/minimal capture/g)).toHaveLength(VENDORS.length);
  expect(stdout.match(/export stays off/g)).toHaveLength(3);
  const switches = Object.entries(settingsOf(machine, CLAUDE).env).filter(([name]) => name.startsWith('OTEL_LOG_'));
  expect(new Set(switches.map(([, value]) => value))).toEqual(new Set(['0']));
  expect(Object.keys(settingsOf(machine, '.codex/config.toml').otel)).toEqual([
    'environment',
    'log_user_prompt',
    'trace_exporter',
  ]);
  expect(settingsOf(machine, '.gemini/settings.json').telemetry).toBeUndefined();
  expect(machine.read('.config/opencode/opencode.jsonc')).not.toContain('openTelemetry');

  await machine.run(['install', 'claude-code', '--capture', 'full']);
  expect(settingsOf(machine, CLAUDE).env.OTEL_LOG_USER_PROMPTS).toBe('1');
});

const OTHER = 'https://me:hunter2@other.example.com';
test.each([
  [
    'claude-code',
    CLAUDE,
    `{"env":{"OTEL_EXPORTER_OTLP_LOGS_ENDPOINT":"${OTHER}","OTEL_EXPORTER_OTLP_HEADERS":"key=theirs"}}`,
    'env',
  ],
  [
    'codex',
    '.codex/config.toml',
    `[otel.exporter.otlp-grpc]\nendpoint = "${OTHER}"\n[otel.exporter.otlp-grpc.headers]\nkey = "theirs"\n`,
    'otel',
  ],
  [
    'gemini-cli',
    '.gemini/settings.json',
    `{"telemetry":{"otlpEndpoint":"${OTHER}","otlpHeaders":{"key":"theirs"}}}`,
    'telemetry',
  ],
])("takes over %s's export to another collector only when told to", async (vendor, name, text, key) => {
  const machine = newMachine({ [name]: text });
  const before = settingsOf(machine, name)[key];
  const { stdout } = await machine.run(['install', vendor]);
  expect(stdout).toMatch(/already exports elsewhere.*https:\/\/other\.example\.com.*To run both/);
  expect(settingsOf(machine, name)[key]).toEqual(before);

  await machine.run(['install', vendor, '--replace-export']);
  expect(machine.read(name)).not.toMatch(/other\.example|theirs/);
  machine.write(name, `${machine.read(name)}\n`);
  await machine.run(['uninstall']);
  expect(settingsOf(machine, name)).toEqual({ [key]: before });
});

test.each(['claude-code', 'gemini-cli', 'opencode'])(
  "does not turn on %s's content for an endpoint in the environment",
  async (vendor) => {
    const machine = newMachine();
    const { stdout } = await machine.run(['install', vendor], { env: { OTEL_EXPORTER_OTLP_ENDPOINT: OTHER } });
    expect(stdout).toContain('OTEL_EXPORTER_OTLP_ENDPOINT in the environment');
    expect(JSON.stringify(machine.snapshot())).not.toMatch(/OTEL_LOG_|logPrompts|openTelemetry/);
  },
);

test.each([
  [CLAUDE, '{\n  "a": 1\n  "b": 2\n}', 'comma expected on line 3'],
  [CLAUDE, '[]', 'does not hold an object'],
  [CLAUDE, '{"hooks":{"Stop":{}}}', 'hooks.Stop is not a list'],
  [CLAUDE, Buffer.from('\uFEFF{}', 'utf16le'), 'not UTF-8'],
  ['.codex/config.toml', 'a = 1\n[otel', 'on line 2'],
])('leaves a faulty %s alone, names the cause, and connects the other agents', async (name, content, cause) => {
  const machine = newMachine({ [name]: content, '.cursor/hooks.json': '' });
  const folder = name.split('/')[0];
  const before = machine.snapshot(folder);
  expect(await machine.run(['install'])).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect(machine.snapshot(folder)).toEqual(before);
  expect(machine.json('.cursor/hooks.json').version).toBe(1);
});

test("writes no token into a project, and nothing into the user's settings", async () => {
  const machine = newMachine({ 'shop/.git/HEAD': '', 'shop/src/a.js': '' });
  const before = machine.snapshot();
  const options = { cwd: 'shop/src', env: { TURNTREE_INGEST_TOKEN: TOKEN } };
  for (const vendor of VENDORS)
    expect((await machine.run(['install', vendor, '--scope', 'project'], options)).code).toBe(0);
  const project = JSON.stringify(machine.snapshot('shop'));
  for (const vendor of VENDORS) expect(project).toMatch(new RegExp(`hook[ \\\\",]+${vendor}`));
  expect(project).not.toContain(TOKEN);
  expect(Object.keys(machine.snapshot()).filter((name) => !/^(shop|\.config$|\.config\/turntree)/.test(name))).toEqual(
    [],
  );
  await machine.run(['uninstall', '--scope', 'project'], options);
  expect(machine.snapshot()).toEqual(before);
});

test("one project's choices do not spread to another, and the two scopes do not mix", async () => {
  const machine = newMachine({ 'a/.git/HEAD': '', 'b/.git/HEAD': '' });
  const install = (cwd: string, ...more: string[]) =>
    machine.run(['install', 'cursor', '--scope', 'project', ...more], { cwd });
  await install('a', '--endpoint', REMOTE, '--capture', 'full', '--team', 'pay');
  await install('b');
  await install('a');
  expect(machine.json('a/.cursor/hooks.json').hooks.stop[0].command).toMatch(/--capture full --team pay$/);
  expect(machine.json('b/.cursor/hooks.json').hooks.stop[0].command).toMatch(/--capture minimal$/);
  expect(await machine.run(['install', 'cursor'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(machine.path('a')),
  });
});

test('writes no token through a link into a repository', async () => {
  const machine = newMachine({ 'dotfiles/.git/HEAD': '', 'dotfiles/claude.json': '{}', '.claude/keep': '' });
  symlinkSync(machine.path('dotfiles/claude.json'), machine.path(CLAUDE));
  const before = machine.snapshot();
  expect((await machine.run(['install', '--token-stdin'], { input: TOKEN })).stderr).toContain(
    'lies in the Git repository',
  );
  expect(machine.snapshot()).toEqual(before);
});

test("follows the vendors' own variables, and keeps a linked file a link", async () => {
  const machine = newMachine({ 'dotfiles/codex.toml': '', 'elsewhere/keep': '' });
  symlinkSync(machine.path('dotfiles/codex.toml'), machine.path('elsewhere/config.toml'));
  await machine.run(['install'], { env: { CODEX_HOME: machine.path('elsewhere') } });
  expect(lstatSync(machine.path('elsewhere/config.toml')).isSymbolicLink()).toBe(true);
  expect(machine.read('dotfiles/codex.toml')).toContain('[otel]');
});

test('the installed command needs no PATH and no chdb, takes any path, and is silent once Turntree is gone', async () => {
  const [machine, sink] = [newMachine(), await startSink()];
  const place = "it's $HOME & more/turntree";
  machine.write(`${place}/node_modules/.keep`, '');
  for (const file of ['package.json', 'dist/turntree.js', 'dist/program.js'])
    cpSync(packagePath(file), machine.path(`${place}/${file}`));
  for (const name of new Set(
    Object.keys(machine.json(`${place}/package.json`).dependencies).map((name) => name.split('/')[0]),
  )) {
    symlinkSync(packagePath('node_modules', name), machine.path(`${place}/node_modules/${name}`));
  }
  const team = `$(id) 'a' "b" \`c\``;
  await machine.exec([
    process.execPath,
    machine.path(`${place}/dist/turntree.js`),
    'install',
    'claude-code',
    '--endpoint',
    sink.url,
    '--team',
    team,
  ]);
  const { command } = machine.json(CLAUDE).hooks.Stop[0].hooks[0];
  const fire = () =>
    machine.exec(['/bin/sh', '-c', command], { env: { PATH: '/nowhere' }, input: '{"session_id":"s"}' });

  // The hook loads nothing but its own file.
  for (const name of ['node_modules', 'dist/program.js']) rmSync(machine.path(`${place}/${name}`), { recursive: true });
  await fire();
  expect(JSON.parse(sink.seen[0].body).turntree.team).toBe(team);
  rmSync(machine.path(place), { recursive: true });
  expect(await fire()).toEqual({ code: 0, stdout: '', stderr: '' });
});

test.each([
  [['install'], 'No coding agent was found'],
  [['install', 'emacs'], 'Choose from: claude-code'],
  [['install', 'codex', '--endpoint', 'localhost:4318'], 'http or https URL'],
  [['install', 'codex', '--endpoint', OTHER], 'no credentials'],
  [['install', 'codex', '--token-stdin'], 'input is empty'],
  [['install', 'codex', '--scope', 'project'], 'home folder is no project'],
])('refuses %j with the cause', async (args, cause) => {
  const machine = newMachine();
  expect(await machine.run(args)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect(machine.snapshot()).toEqual({});
});
