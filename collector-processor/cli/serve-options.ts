import { InvalidArgumentError, type Command } from 'commander';
import { messageOf } from '../user-error';
import { dataDirFlag, flag, wholeNumber } from './flags';
import { addUpkeepOptions, type UpkeepOptions } from './upkeep-options';

const ROLES = ['all', 'receive', 'assemble'] as const;

export interface ServeOptions extends UpkeepOptions {
  port: number;
  grpcPort: number;
  host: string;
  dataDir: string;
  clickhouseUrl?: string;
  role: (typeof ROLES)[number];
  forward?: URL;
  forwardQuiet: number;
  forwardText?: boolean;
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

/** Without this, a flag's variable would turn it on whatever its value. */
function yesOrNo(text: string): boolean {
  if (/^(true|yes|1)$/i.test(text.trim())) return true;
  if (/^(false|no|0|)$/i.test(text.trim())) return false;
  throw new InvalidArgumentError('Give true or false.');
}

function endpoint(text: string): URL | undefined {
  if (!text.trim()) return undefined;
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new InvalidArgumentError('Give the address of an OTLP/HTTP endpoint, such as http://tempo:4318.');
}

function addForwardOptions(command: Command): Command {
  return command
    .addOption(flag('--forward <url>', 'export each assembled tree to this OTLP/HTTP endpoint').argParser(endpoint))
    .addOption(
      flag('--forward-quiet <seconds>', 'how long a turn must be unchanged first')
        .argParser(wholeNumber(0, 86_400))
        .default(30),
    )
    .addOption(
      flag('--forward-text [boolean]', 'include prompts, replies and tool text').preset('true').argParser(yesOrNo),
    );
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
    .addOption(flag('--clickhouse-url <url>', 'use a ClickHouse server: http[s]://user:password@host:8123/database'))
    .addOption(
      flag('--role <role>', 'what this collector does, among several on one server').choices(ROLES).default('all'),
    )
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
  return addUpkeepOptions(addForwardOptions(command));
}
