import { InvalidArgumentError, type Command } from 'commander';
import { messageOf } from '../user-error';
import { dataDirFlag, flag, wholeNumber } from './flags';
import { addUpkeepOptions, type UpkeepOptions } from './upkeep-options';

export interface ServeOptions extends UpkeepOptions {
  port: number;
  grpcPort: number;
  host: string;
  dataDir: string;
  clickhouseUrl?: string;
  queueMb: number;
  mask: RegExp[];
  transcriptRoot: string[];
}

/** A repeatable flag. Its variable takes one value a line. */
function list<Item>(parse: (text: string) => Item): (text: string, earlier: Item[]) => Item[] {
  return (text, earlier) => [...earlier, ...text.split(/\r?\n/).filter(Boolean).map(parse)];
}

function pattern(source: string): RegExp {
  try {
    return new RegExp(source, 'g');
  } catch (error) {
    throw new InvalidArgumentError(`${messageOf(error)}.`);
  }
}

export function addListenOptions(command: Command): Command {
  return command
    .addOption(
      flag('--port <port>', 'HTTP port for ingest, the API and the viewer')
        .argParser(wholeNumber(0, 65535))
        .default(4318),
    )
    .addOption(flag('--grpc-port <port>', 'port for OTLP over gRPC').argParser(wholeNumber(0, 65535)).default(4317))
    .addOption(
      flag('--host <address>', 'address to listen on; any but loopback needs TURNTREE_INGEST_TOKEN').default(
        '127.0.0.1',
      ),
    );
}

export function addServeOptions(command: Command): Command {
  addListenOptions(command)
    .addOption(dataDirFlag())
    .addOption(flag('--clickhouse-url <url>', 'use a ClickHouse server in place of the embedded one'))
    .addOption(
      flag('--queue-mb <size>', 'most that may wait on disk for the store')
        .argParser(wholeNumber(1, 1e7))
        .default(2048),
    )
    .addOption(
      flag('--mask <regex>', 'also mask what this matches; repeatable').argParser(list(pattern)).default([], 'none'),
    )
    .addOption(
      flag('--transcript-root <folder>', 'also read transcripts under this folder; repeatable')
        .argParser(list(String))
        .default([], 'none'),
    );
  return addUpkeepOptions(command);
}
