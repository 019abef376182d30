import type { Target } from './setup';
import { commandLine, findOwnHooks } from './setup-hooks';
import { SETUPS } from './setup-registry';

const onWindows = (vendor: string, node = 'C:/Program Files/nodejs/node.exe'): Target => ({
  home: 'C:/Users/dev',
  env: {},
  platform: 'win32',
  endpoint: 'http://127.0.0.1:4318',
  sendsContent: true,
  attributes: {},
  command: [node, "C:/dev's $tools/turntree.js", 'hook', vendor],
  pluginModule: 'C:/plugin.js',
  privateFolder: 'C:/private',
  replaceExport: false,
  read: () => ({}),
  exists: () => false,
});

test('PowerShell gets the call operator before a quoted program, and only then', () => {
  expect(commandLine(onWindows('a'))).toBe(
    "& 'C:/Program Files/nodejs/node.exe' 'C:/dev''s $tools/turntree.js' hook a",
  );
  expect(commandLine(onWindows('a', 'C:/node.exe'))).toMatch(/^C:\/node.exe '/);
});

test('every hook written on Windows is free of POSIX syntax, and is found again as ours', () => {
  const hooks = SETUPS.flatMap(({ id, plan }) =>
    plan(onWindows(id))
      .files.flatMap((file) => ('changes' in file ? file.changes : []))
      .flatMap((change) => ('add' in change ? [{ id, entry: change.add }] : [])),
  );
  expect(new Set(hooks.map(({ id }) => id)).size).toBe(5);
  for (const { id, entry } of hooks) {
    expect(JSON.stringify(entry)).not.toMatch(/\/dev\/null|\|\|/);
    expect(findOwnHooks({ hooks: { event: [{ command: 'mine' }, entry] } }, id)).toEqual([['hooks', 'event', 1]]);
  }
});
