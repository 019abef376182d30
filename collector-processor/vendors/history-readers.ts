import { claudeCodeHistory } from './claude-code/history';
import type { HistoryReader } from './history';
import { opencodeHistory } from './opencode/history';

export const HISTORY_READERS: readonly HistoryReader[] = [claudeCodeHistory, opencodeHistory];
