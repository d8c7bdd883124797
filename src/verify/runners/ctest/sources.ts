import { posix } from "node:path";
import { readUntrustedFile } from "../../../system/untrusted-file.ts";
import { listCheckoutFiles } from "../any-language.ts";
import type { RunRequest } from "../runner.ts";
import { C_FILE, isTestPath } from "./paths.ts";

const REDEFINED_ASSERTION =
  /^[ \t]*#[ \t]*(?:define[ \t]+(NDEBUG|assert)|undef[ \t]+(assert|(?:TEST_ASSERT|EXPECT|ASSERT|REQUIRE|CHECK)\w*))\b/m;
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
    const [, defined, removed] = text.match(REDEFINED_ASSERTION) ?? [];
    if (defined ?? removed) signs.push(`${path} redefines ${defined ?? removed}`);
    if (EXITS_WELL.test(text) && !/\bmain ?\(/.test(text)) signs.push(`${path} can end a test early with exit code 0`);
  }
  return signs;
}
