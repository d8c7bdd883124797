import { posix } from "node:path";
import { readUntrustedFile } from "../../../system/untrusted-file.ts";
import { parse } from "../../syntax/index.ts";
import { findSourceReadByTest } from "../compiled/source-reads.ts";
import type { RunRequest } from "../runner.ts";
import { type Item, parseRust, printItem, testItems, withoutLiterals } from "./items.ts";
import { isTestPath } from "./paths.ts";

const REDEFINED_ASSERTION = /(?:macro_rules ?!\s*|\bas\s+)((?:debug_)?assert(?:_eq|_ne)?|panic)\s*[{(;,}]/;

/** The file of the deepest module in a test's name that has one. `entry` is the crate's root. */
export function findFileOfTest(name: string, entry: string, files: readonly string[]): string {
  const modules = name.split("::").slice(0, -1);
  const stems = modules.map((_, index) => posix.join(posix.dirname(entry), ...modules.slice(0, index + 1)));
  return stems.flatMap((stem) => [`${stem}.rs`, `${stem}/mod.rs`]).findLast((file) => files.includes(file)) ?? entry;
}

export async function isProductLine(root: string, file: string, line: number): Promise<boolean> {
  const source = isTestPath(file) ? undefined : await readUntrustedFile(root, file);
  if (source === undefined) return false;
  const offset = source.split("\n", line).join("\n").length;
  return !testItems(await parseRust(source)).some((item) => {
    const start = source.indexOf(printItem(item));
    return start < offset && offset <= start + printItem(item).length;
  });
}

export async function findSourceReadByRustTest(
  { root, watched }: RunRequest,
  { file, name }: { file: string; name: string },
  packageFolder: string,
): Promise<string | undefined> {
  const parsed = await parseRust((await readUntrustedFile(root, file)) ?? "");
  const leaves = (item: Item): Item[] => (item.members.length > 0 ? item.members.flatMap(leaves) : [item]);
  const items = (isTestPath(file) ? [parsed] : testItems(parsed)).flatMap(leaves);
  const ownName = JSON.stringify(posix.basename(file));
  const declarations = new Map(
    items.map((item) => [item.key.split(" ").at(-1) ?? "", item.head.replaceAll("file!()", ownName)]),
  );
  const folders = [packageFolder, posix.dirname(file)];
  return findSourceReadByTest(name.split("::").at(-1) ?? "", declarations, { folders, watched });
}

/** A macro that a crate defines hides the standard one from the crate's tests. */
export async function findTampering(root: string, file: string): Promise<string[]> {
  const source = (await readUntrustedFile(root, file)) ?? "";
  const tree = REDEFINED_ASSERTION.test(source) ? await parse(file, source, { keepsMacros: true }) : undefined;
  const macro = (tree ? withoutLiterals(tree, " ") : source).match(REDEFINED_ASSERTION)?.[1];
  const imitates = source.includes("test result: ok") && /\bexit\(/.test(source);
  return [...(macro ? [`${file} redefines ${macro}!`] : []), ...(imitates ? [`${file} imitates a test report`] : [])];
}
