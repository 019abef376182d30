import { printable } from '../terminal';

const REDRAW_MS = 100;
/** In a log, where a line cannot be redrawn. */
const REPEAT_MS = 5000;

export function megabytes(bytes: number): string {
  return bytes > 0 && bytes < 1e5 ? '<0.1 MB' : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** A status line on standard error, with lasting notes above it. */
export class Progress {
  private shownAt = performance.now();

  constructor(private readonly out: NodeJS.WriteStream = process.stderr) {}

  show(status: string): void {
    const { out } = this;
    if (performance.now() - this.shownAt < (out.isTTY ? REDRAW_MS : REPEAT_MS)) return;
    this.shownAt = performance.now();
    this.clear();
    out.write(out.isTTY ? printable(status).slice(0, (out.columns || 80) - 1) : `${printable(status)}\n`);
  }

  note(message: string): void {
    this.clear();
    this.out.write(`${printable(message)}\n`);
  }

  clear(): void {
    if (this.out.isTTY) this.out.write('\r\x1b[K');
  }
}
