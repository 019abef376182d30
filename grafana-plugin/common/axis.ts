const ROUND = [1, 2, 5, 10];

/** About four round values from 0 up to at least `max`. `least` is the smallest step that makes sense. */
export function ticksUpTo(max: number, least = 0): number[] {
  const rough = Math.max(max / 4, least) || 1;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = ROUND.find((round) => round * magnitude >= rough)! * magnitude;
  const count = Math.max(1, Math.ceil(max / step));
  return Array.from({ length: count + 1 }, (_, i) => Number((i * step).toPrecision(12)));
}
