import { join } from 'node:path';

export interface Service {
  command: string[];
  /** The collector's settings. Tokens go here, never in the command. */
  variables: Record<string, string>;
  home: string;
}

/** One system's way to keep a user's program running. */
export interface Manager {
  file(home: string): string;
  definition(service: Service): string;
  /** Each is a program and its arguments. `stop` may fail, as the service may not be running. */
  start(file: string): string[][];
  stop: string[];
  logs: string;
}

/** systemd expands `%` in every value, and `$` in commands. */
const unitWord = (word: string): string => JSON.stringify(word).replaceAll('%', '%%');

export const systemd: Manager = {
  file: (home) => join(process.env.XDG_CONFIG_HOME || join(home, '.config'), 'systemd', 'user', 'turntree.service'),
  definition: ({ command, variables }) => `[Unit]
Description=Turntree collector

[Service]
ExecStart=${command.map((word, i) => unitWord(i === 0 ? word : word.split('$').join('$$'))).join(' ')}
${Object.entries(variables)
  .map(([name, value]) => `Environment=${unitWord(`${name}=${value}`)}\n`)
  .join('')}Restart=on-failure
RestartSec=5

[Install]
WantedBy=default.target
`,
  start: () =>
    [['daemon-reload'], ['enable', 'turntree.service'], ['restart', 'turntree.service']].map((words) => [
      'systemctl',
      '--user',
      ...words,
    ]),
  stop: ['systemctl', '--user', 'disable', '--now', 'turntree.service'],
  logs: 'journalctl --user -u turntree',
};

const LABEL = 'dev.turntree.collector';
const DOMAIN = `gui/${process.getuid?.()}`;
const xml = (tag: string, text: string): string =>
  `<${tag}>${text.replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</${tag}>`;

export const launchd: Manager = {
  file: (home) => join(home, 'Library', 'LaunchAgents', `${LABEL}.plist`),
  definition: ({ command, variables, home }) => `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key>${xml('string', LABEL)}
  <key>ProgramArguments</key>
  <array>${command.map((word) => xml('string', word)).join('')}</array>
  <key>EnvironmentVariables</key>
  <dict>${Object.entries(variables)
    .map(([name, value]) => `\n    ${xml('key', name)}${xml('string', value)}`)
    .join('')}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>StandardErrorPath</key>${xml('string', join(home, 'Library', 'Logs', 'turntree.log'))}
</dict>
</plist>
`,
  start: (file) => [['launchctl', 'bootstrap', DOMAIN, file]],
  stop: ['launchctl', 'bootout', `${DOMAIN}/${LABEL}`],
  logs: '~/Library/Logs/turntree.log',
};
