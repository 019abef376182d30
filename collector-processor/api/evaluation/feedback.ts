import { MAX_NOTE_LENGTH, type FeedbackRequest } from '../../../schema/evaluation';
import { feedbackRecord } from '../../evaluate/feedback';
import { Intake } from '../../pipeline/intake';
import { Overloaded } from '../../pipeline/pipeline';
import { readBody } from '../../receive/body';
import { jsonText, parseJsonObject } from '../../receive/json-body';
import { Refusal } from '../../receive/refusal';
import { MAX_LABEL_LENGTH } from '../../record/limits';
import { readSpan } from '../../store/turn-reads';
import type { ApiRequest, Route } from '../route';
import { findTurn } from '../turn';

const MAX_BODY_BYTES = 32 << 10;

function textField(name: string, value: unknown, most: number): string {
  const text = value ?? '';
  if (typeof text !== 'string' || text.length > most)
    throw new Refusal(400, `"${name}" must be a text of at most ${most} characters.`);
  return text.trim();
}

async function readRequest(raw: ApiRequest['raw']): Promise<Required<FeedbackRequest>> {
  // A form on another site cannot send this type.
  if (!/^application\/json\b/i.test(raw.headers['content-type'] ?? ''))
    throw new Refusal(415, 'The content type must be application/json.');
  const { rating, note, reader } = parseJsonObject(jsonText(await readBody(raw, MAX_BODY_BYTES)));
  if (rating !== 'up' && rating !== 'down' && rating !== null)
    throw new Refusal(400, '"rating" must be "up", "down" or null.');
  return {
    rating,
    note: textField('note', note, MAX_NOTE_LENGTH),
    reader: textField('reader', reader, MAX_LABEL_LENGTH),
  };
}

export const feedbackRoute: Route = {
  method: 'POST',
  path: 'turns/:id/agents/:agentId/feedback',
  async handle({ db, redactor, accept }, { parts: [id, agentId = ''], raw }) {
    const said = await readRequest(raw);
    const { turn, keys } = await findTurn(db, id);
    const agent = await readSpan(db, turn.id, agentId);
    if (agent?.kind !== 'agent' || !keys[0]) throw new Refusal(404, 'This turn has no agent with this id.');

    const [intake, time] = [new Intake(redactor), Date.now()];
    intake.add(feedbackRecord(keys[0], { ...said, agentId }, time), intake.resource({}));
    await accept(intake.finish()).catch((error: unknown) => {
      throw error instanceof Overloaded ? new Refusal(503, error.message) : error;
    });
    return { time };
  },
};
