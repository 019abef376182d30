import { claudeCodeHistory } from './claude-code/history';
import type { HistoryReader } from './history';

export const HISTORY_READERS: readonly HistoryReader[] = [claudeCodeHistory];
