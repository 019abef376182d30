const PIECE_LENGTH = 48 << 10;

/** The rows of one insert. They become bytes as they come: strings that pile up are costly to the garbage collector. */
export class Lines {
  private pieces: Buffer[] = [];
  private text = '';

  /** Takes whole lines, each with its newline. */
  add(lines: string): void {
    if ((this.text += lines).length > PIECE_LENGTH) this.buffers();
  }

  addBytes(lines: Buffer): void {
    if (lines.length) this.pieces.push(lines);
  }

  buffers(): readonly Buffer[] {
    this.addBytes(Buffer.from(this.text));
    this.text = '';
    return this.pieces;
  }

  /** Drops the other lines, and gives those that stay. The test sees no newline. */
  keepOnly(isKept: (line: string) => boolean): string[] {
    const kept = this.buffers().flatMap((piece) => piece.toString().split('\n').slice(0, -1).filter(isKept));
    this.pieces = [];
    for (const line of kept) this.add(`${line}\n`);
    return kept;
  }
}
