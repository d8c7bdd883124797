import { lookOf } from "./look.ts";
import { isSecretLook } from "./named.ts";
import { findNames, type Kind } from "./names.ts";
import { isRemark } from "./ordinary-words.ts";
import type { Finding } from "./rules.ts";
import { matchAt } from "./text.ts";

const SECRET_HEADING = /(?:password|passwd|secret|token|key|密[碼码鑰钥])[ *"]{0,40}(?:[|,\t]|$)/im;
const HEADING = /^[\p{L}\d_ *"#-]{0,60}$/u;

const INSERT = /\(([\w\s,"`]{1,400})\)\s{0,20}values\s{0,20}(?=\()/gi;
const INSERTED_ROW = /[\s,]{0,20}\(((?:'[^'\n]{0,400}'|\(\)|[^'()]){1,400})\)/y;

/** The secrets whose name is at the top of their column. */
export function findInColumns(text: string): Finding[] {
  return [...findInTables(text), ...findInInserts(text)];
}

function findInInserts(text: string): Finding[] {
  const findings: Finding[] = [];
  if (!/insert into/i.test(text)) return findings;
  for (const insert of text.matchAll(INSERT)) {
    const kinds = (insert[1] ?? "").split(",").map(kindOfHeading);
    let position = insert.index + insert[0].length;
    for (let row = matchAt(INSERTED_ROW, text, position); row; row = matchAt(INSERTED_ROW, text, position)) {
      const cells = row[1] ?? "";
      position += row[0].length;
      findings.push(...findInRow(cells.match(/(?:'[^']*'|[^,])+/g) ?? [], position - cells.length - 1, kinds));
    }
  }
  return findings;
}

/** Tables in Markdown, CSV or with tabs. */
function findInTables(text: string): Finding[] {
  if (!SECRET_HEADING.test(text)) return [];
  const findings: Finding[] = [];
  let table: Table | undefined;
  for (const { 0: line, index } of text.matchAll(/^.*$/gm)) {
    const cells = table && line.split(table.separator);
    if (!table || cells?.length !== table.kinds.length) {
      table = readHeader(line);
      continue;
    }
    findings.push(...findInRow(cells, index, table.kinds));
  }
  return findings;
}

/** The row starts at `rowStart`, and one character stands between its cells. */
function findInRow(cells: readonly string[], rowStart: number, kinds: Table["kinds"]): Finding[] {
  const findings: Finding[] = [];
  let position = rowStart;
  for (const [column, cell] of cells.entries()) {
    const kind = kinds[column];
    const value = cell.trim().replace(/^["'`](.*)["'`]$/, "$1");
    const start = position + cell.indexOf(value);
    if (kind && isSecretCell(kind, value)) findings.push({ start, end: start + value.length, name: "secret" });
    position += cell.length + 1;
  }
  return findings;
}

interface Table {
  separator: string;
  kinds: Array<Kind | undefined>;
}

function readHeader(line: string): Table | undefined {
  if (line.length > 1000) return undefined;
  const separator = /[|\t]|,(?! )/.exec(line)?.[0];
  if (!separator || !SECRET_HEADING.test(line)) return undefined;
  const headings = line.split(separator).map((cell) => cell.trim());
  if (!headings.every((heading) => HEADING.test(heading))) return undefined;
  // A line of a list in code ends with its comma.
  if (separator === "," && headings.includes("")) return undefined;
  return { separator, kinds: headings.map(kindOfHeading) };
}

function kindOfHeading(heading: string): Kind | undefined {
  const name = heading.replace(/[*"`]/g, "").trim();
  return [...findNames(name)].find(({ end }) => end === name.length)?.kind;
}

function isSecretCell(kind: Kind, value: string): boolean {
  if (value.includes(" ") || !isSecretLook(kind, value.slice(0, 200), "labelled")) return false;
  return lookOf(value.slice(0, 200)) !== "words" || !isRemark(value, false);
}
