import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { writePrivately } from './files';
import { findViewer, read, type ViewerOptions } from './viewer';

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer.exe' };

/** Signs the browser in, and returns what to tell the user. */
export async function openViewer(options: ViewerOptions): Promise<string> {
  const viewer = await findViewer(options);
  await read(viewer, 'status');
  const login = `${viewer.endpoint}/login?token=`;
  const link = login + encodeURIComponent(viewer.token);

  // Other users of this machine can read a command line, so the browser gets a private page that holds the link.
  const page = join(options.dataDir, 'sign-in.html');
  writePrivately(
    page,
    `<!doctype html><title>Turntree</title><meta http-equiv="refresh" content="0;url=${link.replaceAll('&', '&amp;')}">\n`,
  );
  const opener = process.env.BROWSER || (OPENERS[process.platform] ?? 'xdg-open');
  const browser = spawn(opener, [page], { detached: true, stdio: 'ignore' });
  browser.unref();
  const started = await new Promise((resolve) =>
    browser.on('spawn', () => resolve(true)).on('error', () => resolve(false)),
  );

  const shown = process.env.TURNTREE_VIEWER_TOKEN ? `${login}<TURNTREE_VIEWER_TOKEN>` : link;
  return `${started ? `Opening ${viewer.endpoint}. If no page appears, use` : 'No browser was found. Use'} this link:\n  ${shown}`;
}
