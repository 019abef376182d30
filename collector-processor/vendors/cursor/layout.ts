// Transcripts lie at `agent-transcripts/<id>/<id>.jsonl`, and a subagent's at `<parent>/subagents/<id>.jsonl`.

export interface Place {
  conversation: string;
  /** Set if it is a subagent's transcript. */
  parent?: string;
}

export function placeOf(path: string | undefined): Place | undefined {
  const [file, folder, above] = path?.split(/[/\\]/).reverse() ?? [];
  if (!file) return undefined;
  return { conversation: file.replace(/\.\w+$/, ''), parent: folder === 'subagents' ? above : undefined };
}

export function subagentTranscript(mainTranscript: string, conversation: string): string {
  return mainTranscript.replace(
    /([/\\])[^/\\]*$/,
    (_, slash: string) => `${slash}subagents${slash}${conversation}.jsonl`,
  );
}
