import { claudeCodeHook } from './claude-code/hook';
import { codexHook } from './codex/hook';
import { cursorHook } from './cursor/hook';
import { geminiCliHook } from './gemini-cli/hook';
import type { Hook } from './hook';
import { openCodeHook } from './opencode/hook';
import { windsurfHook } from './windsurf/hook';

const HOOKS: readonly Hook[] = [claudeCodeHook, codexHook, geminiCliHook, openCodeHook, cursorHook, windsurfHook];

export function hookById(id: string | undefined): Hook | undefined {
  return HOOKS.find((hook) => hook.id === id);
}
