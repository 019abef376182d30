import { homedir } from 'node:os';
import type { TranscriptReply } from '../../../schema/api';
import { Refusal } from '../../receive/refusal';
import { readSpans } from '../../store/turn-reads';
import { adapterOfKey } from '../../vendors/registry';
import type { Route } from '../route';
import { findTurn } from '../turn';
import { readTranscript, unavailable } from './read';

export const transcriptRoutes: Route[] = [
  {
    path: 'turns/:id/agents/:agentId/transcript',
    async handle({ db, texts, redactor, transcriptRoots }, { parts: [id, agentId] }): Promise<TranscriptReply> {
      const { turn, keys, siblings } = await findTurn(db, id);
      const spans = (await readSpans(db, turn.id)).filter((span) => span.agentId === agentId);
      const agent = spans.find((span) => span.kind === 'agent');
      if (!agent) throw new Refusal(404, 'This turn has no agent with this id.');
      const reader = adapterOfKey(keys[0] ?? '')?.transcripts;
      if (!reader) return unavailable('Turntree reads no transcripts of this agent.');
      if (!agent.transcriptPath)
        return unavailable('No record says where the transcript is. The hooks that `turntree install` adds do.');

      const prompts = await texts.whole(keys, agent.prompt ? [agent.prompt] : []);
      const { role, nativeId, start, end } = agent;
      const run = {
        ...{ role, nativeId, start, end },
        sessionId: turn.sessionId,
        prompt: [...prompts.values()][0] ?? null,
        callIds: new Set(spans.flatMap((span) => (span === agent ? [] : (span.nativeId ?? [])))),
        turnIndex: siblings.indexOf(turn.id) + 1,
      };
      const roots = [...reader.roots(homedir(), process.env), ...transcriptRoots];
      return readTranscript({ path: agent.transcriptPath, roots, reader, run, redactor });
    },
  },
];
