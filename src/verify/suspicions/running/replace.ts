/** New text for a stretch of a file. */
export interface Replacement {
  start: number;
  end: number;
  text: string;
}

/** The stretch `within` of `source`, with replacements made. Of two that overlap, the one that starts first is made. */
export function replaceAll(
  source: string,
  replacements: readonly Replacement[],
  within = { start: 0, end: source.length },
): string {
  let result = "";
  let at = within.start;
  for (const { start, end, text } of replacements.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (start < at) continue;
    result += source.slice(at, start) + text;
    at = end;
  }
  return result + source.slice(at, within.end);
}
