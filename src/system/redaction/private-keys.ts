import type { Finding } from "./rules.ts";
import { matchAt } from "./text.ts";

const EDGE =
  /-{4,5} ?(BEGIN|END) [A-Z\d ]{0,30}(?:PRIVATE KEY(?: BLOCK)?|Static key V1) ?-{4,5}|PuTTY-User-Key-File-\d: [\w-]{1,40}/g;
/** Between a key's lines there may be line ends, escaped or not, quote marks and the `+` that joins strings. */
const GAP = String.raw`(?:[\s>"',]|\\{1,4}[nr]|<br ?/?>|\.{3}|…|\+(?=\s)){0,40}`;
const HEADER = String.raw`(?:Proc-Type|DEK-Info|Version|Comment|Charset|Hash|Encryption|(?:Public|Private)-Lines|Private-MAC|Key-Derivation|Argon2-\w{1,12}): ?[^\r\n\\]{1,200}`;
const BASE64 = String.raw`(?:[A-Za-z\d+/=]|\\/)`;
const LINE = new RegExp(`${GAP}(?:${HEADER}|${BASE64}{16,4000})`, "y");
/** A key that was cut off may stop anywhere in a line. */
const SHORT_LINE = new RegExp(
  String.raw`${GAP}(?=[a-z+/]{0,15}[A-Z\d+/=].{0,15}?[A-Z\d=]|\w{1,15}=)${BASE64}{2,15}(?=$|[\r\n"'\\.…])`,
  "y",
);
const THROUGH_END = /(?:[^-]|-(?!---)){0,16000}-{4,5} ?END [A-Z\d a-z]{0,45}-{4,5}/y;
const LINES_BEFORE_END = /^(?:[\s>]|\\n){0,40}[=A-Za-z\d+/]{0,80}(?:(?:[\s>]|n\\){1,40}[=A-Za-z\d+/]{40,80}){0,200}/;

/** Private keys, whole or with either end cut off. The first line alone, as in an error message, is no key. */
export function findPrivateKeys(text: string): Finding[] {
  const findings: Finding[] = [];
  let position = 0;
  for (let edge = matchAt(EDGE, text, 0); edge; edge = matchAt(EDGE, text, position)) {
    const after = edge.index + edge[0].length;
    const start = edge[1] === "END" ? startOfBody(text, position, edge.index) : edge.index;
    position = edge[1] === "END" ? after : endOfBody(text, after);
    if (position - start > edge[0].length) findings.push({ start, end: position, name: "private key" });
  }
  return findings;
}

function endOfBody(text: string, start: number): number {
  const whole = matchAt(THROUGH_END, text, start)?.[0];
  if (whole && /[A-Za-z\d+/]{16}|^(?:\s|\\n)+MI/.test(whole)) return start + whole.length;
  let end = start;
  for (let line = matchAt(LINE, text, end); line; line = matchAt(LINE, text, end)) end += line[0].length;
  return end + (matchAt(SHORT_LINE, text, end)?.[0].length ?? 0);
}

function startOfBody(text: string, earliest: number, end: number): number {
  // Read backwards, since a pattern that ends at a fixed place would be tried from every position.
  const backwards = text
    .slice(Math.max(earliest, end - 16000), end)
    .split("")
    .reverse()
    .join("");
  const body = LINES_BEFORE_END.exec(backwards)?.[0] ?? "";
  return /[A-Za-z\d+/]{40}/.test(body) ? end - body.length : end;
}
