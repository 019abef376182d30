import { select } from '../collector-processor/store/database';
import { runTurntree, waitFor } from './support/collector';
import { hookRequest, loadRecording, loadRecordings } from './support/recordings';
import { expectRecordings, useTeam } from './support/team';

const team = useTeam();
const RECEIVE = ['--role', 'receive'];
const ASSEMBLE = ['--role', 'assemble'];
const parallel = loadRecording('claude-code/03');
const everyOther = (requests, first) => requests.filter((_, i) => i % 2 === first);

test('two receivers that take alternate requests give every recording its true sums, on any collector', async () => {
  const [assembler, ...receivers] = await Promise.all([ASSEMBLE, RECEIVE, RECEIVE].map((role) => team.start(role)));
  const recordings = loadRecordings();
  const requests = recordings.flatMap((recording) => recording.requests);
  await Promise.all(receivers.map((receiver, i) => receiver.ingest(everyOther(requests, i), 32)));

  await expectRecordings(receivers[0], recordings);
  expect(await assembler.turnsOf(parallel.sessionId)).toEqual(await receivers[1].turnsOf(parallel.sessionId));
  expect(await select(await team.connect(), "SELECT id FROM inbox FINAL WHERE batch != ''")).toEqual([]);
}, 300_000);

test('what one receiver has acknowledged is pending on another, which says that nobody assembles', async () => {
  const [first, second] = await Promise.all([team.start(RECEIVE), team.start(RECEIVE)]);
  await Promise.all(parallel.requests.map(first.send));
  await first.stop();
  await waitFor(async () => /No collector is assembling/.test((await second.get('status')).storeError));
  expect((await second.get('status')).pending).toBeGreaterThan(parallel.requests.length);

  const assembler = await team.start(ASSEMBLE);
  await second.settle();
  await expectRecordings(second, [parallel]);
  const refused = await assembler.post(parallel.requests[0]);
  expect([refused.status, await refused.text()]).toEqual([503, expect.stringContaining('only assembles')]);
});

test("a receiver's status shows the unread records that came through another", async () => {
  const [all, receiver] = await Promise.all([team.start(), team.start(RECEIVE)]);
  expect((await receiver.get('status')).unread).toEqual([]);
  await all.ingest([hookRequest('claude-code', { session_id: 's', hook_event_name: 'NotYetInvented' })]);
  await receiver.settle();
  expect((await receiver.get('status')).unread).toMatchObject([{ vendor: 'claude-code', count: 1 }]);
});

test('an assembler that is killed again and again loses nothing and counts nothing twice', async () => {
  const [receiver, dataDir] = [await team.start(RECEIVE), team.folder()];
  const recordings = loadRecordings('claude-code').slice(0, 7);
  const requests = recordings.flatMap((recording) => recording.requests);
  for (const half of [0, 1]) {
    const assembler = await team.start(ASSEMBLE, { dataDir });
    await Promise.all(everyOther(requests, half).map(receiver.send));
    await assembler.stop('SIGKILL');
  }
  await team.start(ASSEMBLE, { dataDir });
  await receiver.settle();
  await expectRecordings(receiver, recordings);
});

test('of two that could assemble, one stands by and takes over when the other stops', async () => {
  const first = await team.start();
  await first.ingest(everyOther(parallel.requests, 0));
  const second = await team.start();
  await second.ingest(parallel.requests.slice(0, 4));
  const holders = async () => select(await team.connect(), 'SELECT holder FROM leases FINAL WHERE seconds > 0');
  const before = await holders();
  expect(before).toHaveLength(1);

  expect(await first.stop()).toBe(0);
  await second.ingest(everyOther(parallel.requests, 1));
  await expectRecordings(second, [parallel]);
  expect(await holders()).toEqual([expect.not.objectContaining(before[0])]);
});

test('the password can come from a variable', async () => {
  const url = new URL(team.url());
  const env = { TURNTREE_CLICKHOUSE_PASSWORD: decodeURIComponent(url.password) };
  url.password = '';
  const collector = await team.start(['--clickhouse-url', url.href], { env });
  expect(await collector.get('sessions')).toMatchObject({ sessions: [] });
});

test('a set-up that cannot work is refused at the start, with its cause', async () => {
  async function refusal(...args: string[]) {
    const { code, stderr } = await runTurntree(['serve', '--port', '0', '--grpc-port', '0', ...args]);
    expect(code).toBe(1);
    return stderr;
  }
  expect(await refusal(...RECEIVE)).toMatch(/Pass --clickhouse-url/);
  expect(await refusal(...RECEIVE, '--clickhouse-url', team.url(), '--forward', team.front.url)).toMatch(/assembles/);
  expect(await refusal('--forward', 'tempo:4318')).toMatch(/OTLP\/HTTP endpoint/);
  expect(await refusal('--clickhouse-url', team.url().replace(':front', ':wrong'))).toMatch(/Authentication failed/);
  await team.front.down();
  expect(await refusal('--clickhouse-url', team.url())).toMatch(/cannot be reached/);
});
