import fc from 'fast-check';
import { execute, MAX_LIST_PARAM, QueryTimeout, select, type Database } from '../collector-processor/store/database';
import { migrate } from '../collector-processor/store/migrate';
import { openServer, ServerUnreachable } from '../collector-processor/store/server';
import { formatRow } from '../collector-processor/store/tsv';
import { UserError } from '../collector-processor/user-error';
import { startClickHouseFront, type ClickHouseFront } from './support/clickhouse-front';

let front: ClickHouseFront;
let db: Database;
const opened: Database[] = [];

async function open(url: string) {
  opened.push(await openServer(url));
  return opened.at(-1)!;
}

beforeAll(async () => {
  front = await startClickHouseFront();
  db = await open(front.url);
  await migrate(db);
});

afterAll(async () => {
  await Promise.all(opened.map((each) => each.close()));
  await front.stop();
});

test('any text is the same after an insert, as a parameter and in a list', async () => {
  const awkward = fc.constantFrom('\0', '\\', "'", '\t', '\n', '\r', '\\N', '\uFEFF', '%', '&', '+', '😀', 'a');
  const texts = fc.sample(fc.string({ unit: awkward, maxLength: 8 }), { seed: 1, numRuns: 25 });
  const rows = texts.map((text, i) => formatRow(['k', String(i).padStart(2, '0'), text]));
  await db.insert('texts', ['key', 'id', 'text'], Buffer.from(rows.join('')));

  const found = await select(db, 'SELECT text FROM texts WHERE text IN {texts:Array(String)} ORDER BY id', { texts });
  expect(found).toEqual(texts.map((text) => ({ text })));
  for (const text of texts) expect(await select(db, 'SELECT {text:String} AS text', { text })).toEqual([{ text }]);
});

test('the longest list of the longest keys fits a request, and counts come back as numbers', async () => {
  const keys = Array.from({ length: MAX_LIST_PARAM }, (_, i) => String(i).padEnd(115, 'k'));
  expect(await select(db, 'SELECT length({keys:Array(String)}) AS n', { keys })).toEqual([{ n: MAX_LIST_PARAM }]);
});

test('a query past its time is a timeout, and one that fails half-way gives no rows', async () => {
  await expect(select(db, 'SELECT sum(number) FROM system.numbers', {}, { seconds: 1 })).rejects.toThrow(QueryTimeout);
  await expect(select(db, 'SELECT throwIf(number = 99999) FROM numbers(100000)')).rejects.toThrow(/throwIf/);
});

test('a wrong password or URL is named, and no message holds the password', async () => {
  const wrong = await open(front.url.replace(/:front.*@/, ':hunter2@'));
  const errors = [await select(wrong, 'SELECT 1').catch((error) => error)];
  expect(errors[0].message).toMatch(/refused.*Authentication failed/);
  for (const url of [
    'tcp://u:hunter2@127.0.0.1:9000',
    'u:hunter2',
    'http://u:hunter2@127.0.0.1/a-b',
    'http://u:hunter2%@127.0.0.1',
    'http://u:hunter2@127.0.0.1?x=1',
  ]) {
    errors.push(await openServer(url).catch((error) => error));
  }
  for (const error of errors) {
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).not.toContain('hunter2');
  }
});

test('a server that was down at the first call is used once it is back', async () => {
  await front.down();
  const late = await open(`${front.url}/late/`);
  await expect(select(late, 'SELECT 1')).rejects.toThrow(ServerUnreachable);
  await front.down(false);
  expect(await select(late, 'SELECT currentDatabase() AS name')).toEqual([{ name: 'late' }]);
});

test('several collectors can migrate one new database at once, and a newer format is refused', async () => {
  const several = await Promise.all([1, 2, 3].map(() => open(`${front.url}/shared`)));
  await Promise.all(several.map(migrate));
  const tables = 'SELECT name FROM system.tables WHERE database = currentDatabase() ORDER BY name';
  expect(await select(several[0], tables)).toEqual(await select(db, tables));

  await execute(several[0], 'INSERT INTO migrations VALUES (999)');
  await expect(migrate(several[1])).rejects.toThrow(/newer Turntree/);
});
