// Copies of a recorded session, each with ids of its own. An id keeps its length, so protobuf stays valid.
import { loadRecording, type Request } from '../../tests/support/recordings';
import { isHook, loadOf, type Load } from './load';
import { decoded, itemsOf } from './otlp';

const UUID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}';
const PREFIXED_ID = '(?:ses|msg|prt|evt|req|resp|call|toolu)_[A-Za-z0-9]{22}';
/** The copy's number replaces the end of each id: this many bytes, or twice as many hex digits. */
const STAMP_BYTES = 3;

/** Gives a function that stamps the ids in a copy of these bytes. */
function stamper(bytes: Buffer, traceIds: string[]) {
  const text = bytes.toString('latin1');
  const endsOf = (...patterns: string[]) =>
    [...text.matchAll(new RegExp(patterns.join('|'), 'g'))].map((match) => match.index + match[0].length);
  const inText = endsOf(UUID, PREFIXED_ID, ...traceIds);
  const inBytes = endsOf(...traceIds.map((id) => id.replace(/../g, '\\x$&')));
  return (number: number) => {
    const [copy, stamp] = [Buffer.from(bytes), number.toString(16).padStart(2 * STAMP_BYTES, '0')];
    for (const end of inText) copy.write(stamp, end - stamp.length, 'latin1');
    for (const end of inBytes) copy.write(stamp, end - STAMP_BYTES, 'hex');
    return copy;
  };
}

function trueSums({ sessions }) {
  const turns = sessions.flatMap((session) => session.turns);
  const total = (read) => turns.flatMap((turn) => turn.agents).reduce((sum, agent) => sum + read(agent), 0);
  return {
    turns: turns.length,
    toolCalls: total((agent) => agent.toolCalls),
    outputTokens: total((agent) => agent.tokens.output),
  };
}

export function copiesOf(name: string, records: number, wanted: (request: Request) => boolean = () => true): Load {
  const { requests: all, truth } = loadRecording(name);
  const requests = all.filter(wanted);
  const items = requests.filter((request) => !isHook(request)).flatMap((request) => itemsOf(decoded(request)));
  const hexIds = items.map(({ traceId = '' }) => (typeof traceId === 'string' ? traceId : traceId.toString('hex')));
  const traceIds = [...new Set(hexIds.filter(Boolean))];
  const copiers = requests.map(({ path, headers, body }) => {
    const [ownHeaders, ownBody] = [JSON.stringify(headers), body].map((part) => stamper(Buffer.from(part), traceIds));
    return (number: number) => ({ path, headers: JSON.parse(String(ownHeaders(number))), body: ownBody(number) });
  });
  const one = { records: items.length + requests.filter(isHook).length, sums: trueSums(truth) };
  return loadOf(records, (number) => ({ ...one, requests: copiers.map((copy) => copy(number)) }));
}
