import { stripVTControlCharacters } from "node:util";
import { bold, cyan, dim } from "./style.ts";

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\u{1f300}-\u{1faff}]/u;

/** A piece of output. One that is empty or false is left out. */
export type Part = string | null | undefined | false;

export function screenWidth(): number {
  return Math.max(60, process.stdout.columns || 110);
}

function widthOf(text: string): number {
  let width = 0;
  for (const character of stripVTControlCharacters(text)) width += WIDE.test(character) ? 2 : 1;
  return width;
}

/** Plain text on one line of at most `width` columns. */
export function truncate(text: string, width: number): string {
  const line = text
    .trim()
    .slice(0, width * 8)
    .replace(/\s+/g, " ");
  if (widthOf(line) <= width) return line;
  let fitted = "";
  for (const character of line) {
    if (widthOf(fitted + character) >= width) break;
    fitted += character;
  }
  return `${fitted}…`;
}

/** Rows in aligned columns. Further lines of the last cell stay in its column. No rows give "". */
export function table(rows: readonly (readonly string[])[], header?: readonly string[]): string {
  const all = header && rows.length > 0 ? [header.map(dim), ...rows] : rows;
  const widths: number[] = [];
  for (const row of all) {
    for (const [column, cell] of row.slice(0, -1).entries())
      widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  }
  return all
    .map((row) => {
      const lead = row.slice(0, -1).map((cell, column) => cell + " ".repeat((widths[column] ?? 0) - widthOf(cell) + 2));
      const start = lead.join("");
      return (start + (row.at(-1) ?? "").replaceAll("\n", `\n${" ".repeat(widthOf(start))}`)).trimEnd();
    })
    .join("\n");
}

/** Labelled values, leaving out the empty ones. */
export function facts(entries: Record<string, Part>): string {
  return table(Object.entries(entries).flatMap(([label, value]) => (value ? [[dim(label), value]] : [])));
}

export function indent(text: string, prefix = "  "): string {
  return text.replace(/^(?=.)/gm, prefix);
}

export function lines(...parts: Part[]): string {
  return parts.filter(Boolean).join("\n");
}

export function paragraphs(...parts: Part[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** Indented lines under a heading, or nothing if all are empty. */
export function titled(heading: string, ...parts: Part[]): string {
  return parts.some(Boolean) ? `${heading}\n${indent(lines(...parts))}` : "";
}

/** As `titled`, with the heading in bold. */
export function section(heading: string, ...parts: Part[]): string {
  return titled(bold(heading), ...parts);
}

export function next(commandLine: string): string {
  return `${dim("Next:")} ${cyan(commandLine)}`;
}

/** An instant to the minute, in UTC. */
export function when(instant: string): string {
  return instant.slice(0, 16).replace("T", " ");
}
