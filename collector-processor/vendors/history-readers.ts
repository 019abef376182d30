import { claudeCodeHistory } from './claude-code/history';
import { codexHistory } from './codex/history';
import { geminiCliHistory } from './gemini-cli/history';
import type { HistoryReader } from './history';
import { opencodeHistory } from './opencode/history';

export const HISTORY_READERS: readonly HistoryReader[] = [
  claudeCodeHistory,
  codexHistory,
  geminiCliHistory,
  opencodeHistory,
];
