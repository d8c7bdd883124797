const SPANS: ReadonlyArray<[string, number]> = [
  ["y", 365 * 86_400_000],
  ["mo", 30 * 86_400_000],
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
];

/** A length of time in its largest unit, such as "3 d". */
export function formatSpan(ms: number): string {
  const [unit, size] = SPANS.find(([, length]) => ms >= length) ?? ["s", 1000];
  return `${Math.floor(ms / size)} ${unit}`;
}
