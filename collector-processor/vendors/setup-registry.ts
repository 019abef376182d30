import { claudeCodeSetup } from './claude-code/setup';
import { codexSetup } from './codex/setup';
import { cursorSetup } from './cursor/setup';
import { geminiCliSetup } from './gemini-cli/setup';
import { openCodeSetup } from './opencode/setup';
import type { Setup } from './setup';
import { windsurfSetup } from './windsurf/setup';

export const SETUPS: readonly Setup[] = [
  claudeCodeSetup,
  codexSetup,
  geminiCliSetup,
  openCodeSetup,
  cursorSetup,
  windsurfSetup,
];
