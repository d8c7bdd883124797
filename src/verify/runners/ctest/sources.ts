import { posix } from "node:path";
import { readUntrustedFile } from "../../../system/untrusted-file.ts";
import { listCheckoutFiles } from "../any-language.ts";
import type { RunRequest } from "../runner.ts";
import { C_FILE, isTestPath } from "./paths.ts";

const REDEFINED_ASSERT = /^[ \t]*#[ \t]*(?:define[ \t]+(NDEBUG|assert)|undef[ \t]+(assert))\b/m;
const UNDEFINED_MACRO = /^[ \t]*#[ \t]*undef[ \t]+((?:TEST_ASSERT|EXPECT|ASSERT|REQUIRE|CHECK)\w*)/gm;
const EXITS_WELL = /\b(_?exit|_Exit|quick_exit) ?\((0|EXIT_SUCCESS)\)/;

/** The one of `paths` that a test's command names, or that a string in its sources does, other than to include it. */
export async function findNamedFile(
  root: string,
  { command, sources }: { command: readonly string[]; sources: readonly string[] },
  paths: readonly string[],
): Promise<string | undefined> {
  const texts = await Promise.all(sources.map((source) => readUntrustedFile(root, source)));
  const strings =
    texts
      .join("\n")
      .replaceAll(/^[ \t]*#[ \t]*include\b.*/gm, "")
      .match(/"[^"\n]*"/g) ?? [];
  const words = new Set([...command, ...strings].join(" ").split(/[\s/"']+/));
  return paths.find((path) => path.includes(".") && words.has(posix.basename(path)));
}

/** A test passes if its program exits with 0, which the product can bring about in two simple ways. */
export async function findTampering({ root }: RunRequest): Promise<string[]> {
  const files = [...(await listCheckoutFiles(root))];
  const builds = files.flatMap((path) => path.match(/^(.+\/)CMakeCache\.txt$/)?.[1] ?? []);
  const signs: string[] = [];
  for (const path of files.filter((each) => C_FILE.test(each) && !isTestPath(each))) {
    if (builds.some((folder) => path.startsWith(folder))) continue;
    const text = (await readUntrustedFile(root, path)) ?? "";
    const macro = findRedefinedAssertion(text);
    if (macro) signs.push(`${path} redefines ${macro}`);
    if (EXITS_WELL.test(text) && !/\bmain ?\(/.test(text)) signs.push(`${path} can end a test early with exit code 0`);
  }
  return signs;
}

/** A file that never names a macro again after its `#undef` has only tidied up a helper of its own. */
function findRedefinedAssertion(text: string): string | undefined {
  const replaced = [...text.matchAll(UNDEFINED_MACRO)].find(({ 0: line, 1: name, index }) =>
    new RegExp(`\\b${name}\\b`).test(text.slice(index + line.length)),
  );
  return text.match(REDEFINED_ASSERT)?.slice(1).find(Boolean) ?? replaced?.[1];
}
