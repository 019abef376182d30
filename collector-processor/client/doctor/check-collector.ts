import { randomUUID } from 'node:crypto';
import type { StatusReply } from '../../../schema/api';
import { asObject, asString, parseEmbedded } from '../../record/values';
import { messageOf } from '../../user-error';
import { authorization, type Connection } from '../connection';
import { reasonIn, request } from '../request';
import { findViewer } from '../viewer';
import { findingsAbout, type Finding } from './finding';
import { isExact, probeRequest, type ProbeReply } from './probe';

export interface CollectorCheck {
  findings: Finding[];
  /** Whether it takes what we send. */
  accepts: boolean;
  /** Absent without a viewer token. */
  status?: StatusReply;
}

const TIMEOUT_MS = 10_000;
const collector = findingsAbout('Collector');
const ingest = findingsAbout('Ingest');
const readBack = findingsAbout('Read-back');

/** Each link is checked only if the one before it holds. */
export async function checkCollector({ endpoint, token }: Connection, dataDir: string): Promise<CollectorCheck> {
  const check: CollectorCheck = { findings: [], accepts: false };
  const passes = (finding: Finding): boolean => {
    check.findings.push(finding);
    return finding.level === 'ok';
  };
  const ask = (path: string, bearer?: string, init?: RequestInit): Promise<Response> =>
    request(endpoint, path, {
      ...init,
      headers: { 'content-type': 'application/json', ...authorization(bearer) },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });

  try {
    if (!passes(await judgeHealth(await ask('/healthz'), endpoint))) return check;
    const id = randomUUID();
    const sent = await ask('/v1/traces', token, { method: 'POST', body: JSON.stringify(probeRequest(id)) });
    check.accepts = passes(await judgeIngest(sent, token));
    if (!check.accepts) return check;
    const viewerToken = await findViewer({ endpoint, dataDir }).then(
      (viewer) => viewer.token,
      () => undefined,
    );
    if (!viewerToken) {
      passes(
        readBack.warn(
          'The turn was acknowledged, but could not be read back without the viewer token. Set TURNTREE_VIEWER_TOKEN to check that too.',
        ),
      );
    } else if (passes(await judgeTree(await ask(`/api/v1/probes/${id}`, viewerToken)))) {
      check.status = (await (await ask('/api/v1/status', viewerToken)).json()) as StatusReply;
      const { storeError } = check.status;
      if (storeError)
        passes(
          collector.fail(
            `It cannot write to its store: ${storeError}. Records wait on its disk until that is put right.`,
          ),
        );
    }
  } catch (error) {
    passes(collector.fail(messageOf(error)));
  }
  return check;
}

async function judgeHealth(reply: Response, endpoint: string): Promise<Finding> {
  if (reply.ok && asString(asObject(parseEmbedded(await reply.text()))?.storeId))
    return collector.ok(`Running at ${endpoint}.`);
  return collector.fail(
    `What answers at ${endpoint} is not a Turntree collector that is ready (HTTP ${reply.status}). Check the address and port, and give it with --endpoint.`,
  );
}

async function judgeIngest(reply: Response, token: string | undefined): Promise<Finding> {
  if (reply.ok)
    return ingest.ok(
      `A made-up turn was accepted${token ? '' : ', with no token needed'}. It is kept out of all figures.`,
    );
  if (reply.status !== 401)
    return ingest.fail(`A made-up turn was refused: ${await reasonIn(reply)} See the collector's log.`);
  const cause = token ? 'The ingest token was refused' : 'The collector needs its ingest token';
  return ingest.fail(
    `${cause}. Put the collector's token in TURNTREE_INGEST_TOKEN, and run \`turntree install\` again.`,
  );
}

async function judgeTree(reply: Response): Promise<Finding> {
  if (reply.status === 401)
    return readBack.fail("The viewer token was refused. Put the collector's token in TURNTREE_VIEWER_TOKEN.");
  if (!reply.ok) {
    return readBack.fail(
      `The turn did not come back: ${await reasonIn(reply)} If several collectors share this address, check one directly with --endpoint.`,
    );
  }
  if (isExact((await reply.json()) as ProbeReply))
    return readBack.ok('It came back as one tree, with its subagent and exact sums.');
  return readBack.fail(
    'The turn came back changed. Check that nothing in front of the collector drops spans or attributes.',
  );
}
