import { posix } from "node:path";

const READS =
  /ReadFile|\bOpen\(|go:embed|Parse(File|Dir)|Command|include_(str|bytes)!|read_to_string|fs::read|::open\(/;
const SOURCE_NAME = /(?:"|go:embed )([\w./*-]{1,200}\.(?:go|rs))\b/g;

/**
 * The watched source file that a test names and reads, itself or through the test code that it refers to. A compiled
 * test cannot be watched as it runs, so this goes by its text. `folders` are where a relative path may start. A path
 * that is put together at run time is missed.
 */
export function findSourceReadByTest(
  test: string,
  declarations: ReadonlyMap<string, string>,
  { folders, watched }: { folders: readonly string[]; watched: readonly string[] },
): string | undefined {
  const reached = new Set([test]);
  for (const name of reached) {
    for (const word of declarations.get(name)?.match(/\w+/g) ?? []) if (declarations.has(word)) reached.add(word);
  }
  const text = [...reached].map((name) => declarations.get(name)).join("\n");
  if (!READS.test(text)) return undefined;

  const named = [...text.matchAll(SOURCE_NAME)].map(([, name = ""]) => name);
  const isNamed = (path: string, name: string): boolean =>
    name === posix.basename(path) ||
    folders.some((folder) => posix.join(folder, name.replace("*", posix.parse(path).name)) === path);
  return watched.find((path) => named.some((name) => isNamed(path, name)));
}
