/** The memory that can go to another thread without a copy. Small buffers share theirs, and are copied. */
export function movable(buffers: readonly Uint8Array[]): ArrayBuffer[] {
  return buffers.filter(({ length }) => length >= Buffer.poolSize).map(({ buffer }) => buffer as ArrayBuffer);
}
