import { openTextFile, readText } from "../../adapters/files/text-file.ts";
import { invalid } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import type { Link } from "./confirmed.ts";
import type { Entry, History } from "./history.ts";

const MOST_CHARACTERS = 20_000_000;
const SEPARATORS = /[\s,;|"'[\]，]+/;
const FORMAT =
  "Each line lists the reports of one problem, such as `812,345`: by their ids at the source, links or signal ids.";

export interface LinksFile {
  links: Link[];
  /** Lines with a name that matches no signal, or several. */
  unmatched: Array<{ where: string; reason: string }>;
  encoding: string;
}

export async function readLinksFile(
  path: string,
  name: string,
  history: History,
  encoding?: string,
): Promise<LinksFile> {
  const textFile = await openTextFile(path, name, encoding);
  let text = "";
  for await (const piece of readText(textFile)) {
    text += piece;
    if (text.length > MOST_CHARACTERS)
      throw invalid("file_too_large", `${name} is larger than the limit of 20 MB.`, FORMAT);
  }
  const file: LinksFile = { links: [], unmatched: [], encoding: textFile.encoding };
  for (const [index, line] of text.split("\n").entries()) {
    const names = ungrouped(line)
      .split(SEPARATORS)
      .filter((cell) => /[\p{L}\p{N}]/u.test(cell));
    const found = names.map((each) => history.named(asTyped(each)));
    const isHeading = file.links.length === 0 && !/\d/.test(line) && found.every((entries) => entries.length === 0);
    if (names.length === 0 || isHeading) continue;
    const reports = found.flatMap((entries) => (entries.length === 1 ? entries : []));
    const reason = faultOf(names, found);
    if (reason) file.unmatched.push({ where: `${name}:${index + 1}`, reason });
    if (reports.length > 1) file.links.push({ origin: "links_file", reports });
  }
  if (file.links.length > 0) return file;
  const [first] = file.unmatched;
  throw invalid(
    "no_links",
    `${name} links no two signals of this project.${first ? ` ${first.where}: ${first.reason}.` : ""}`,
    FORMAT,
  );
}

function faultOf(names: string[], found: Entry[][]): string | undefined {
  const index = found.findIndex((entries) => entries.length !== 1);
  if (index < 0) return names.length < 2 ? "it names only one report" : undefined;
  const name = oneLine(names[index] ?? "", 80);
  return found[index]?.length === 0
    ? `no signal is called ${name}`
    : `several signals are called ${name}; use its link or signal id`;
}

/** Undoes what a spreadsheet or an East Asian keyboard does to a number. */
function asTyped(cell: string): string {
  const plain = cell.normalize("NFKC");
  return /^\d+\.(0+|\d+e\+?\d+)$/i.test(plain) ? String(Number(plain)) : /^#?\d+$/.test(plain) ? plain : cell;
}

/** In a line that has cells, `"1,234"`, `1.234` and `1 234` are each one number, not reports 1 and 234. */
function ungrouped(line: string): string {
  if (!/[,;\t]/.test(line)) return line;
  const grouped = /"\d{1,3}(?:,\d{3})+"|(?<=^|[,;\t"])\d{1,3}(?:[. \u00a0\u202f]\d{3})+(?=$|[,;\t"])/g;
  return line.replace(grouped, (number) => number.replace(/\D/g, ""));
}
