import { indent, screenWidth, table, truncate } from "../terminal/layout.ts";
import { dim } from "../terminal/style.ts";

/** Samples of what screening left out, so that a person can catch its mistakes. */
export function presentExcluded(samples: ReadonlyArray<{ signal_id: string; text: string }>): string {
  const rows = samples.map(({ signal_id, text }) => [dim(signal_id), truncate(text, screenWidth() - 22)]);
  return rows.length > 0
    ? `Screened out, for example (\`hearsay signal label\` corrects one):\n${indent(table(rows))}`
    : "";
}
