import { copyFileSync } from 'node:fs';
import type { Command } from 'commander';
import { packagePath, VERSION } from '../package';
import { messageOf, UserError } from '../user-error';

export function addPluginZipCommand(program: Command): void {
  program
    .command('plugin-zip')
    .description("write the Grafana plugin as a zip, to unpack into Grafana's plugins folder")
    .argument('[file]', 'where to write it', `turntree-agents-app-${VERSION}.zip`)
    .action((file: string) => {
      try {
        copyFileSync(packagePath('dist', 'grafana-plugin.zip'), file);
      } catch (error) {
        throw new UserError(`${file} cannot be written: ${messageOf(error)}`);
      }
      console.log(file);
    });
}
