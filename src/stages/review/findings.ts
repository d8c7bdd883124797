import { posix } from "node:path";
import type { Finding } from "../../core/records/task.ts";
import type { Git } from "../../system/git/git.ts";

export function describeFinding({ file, line, message }: Finding): string {
  return file ? `${file}${line ? `:${line}` : ""}: ${message}` : message;
}

/** The places that findings name and none of `commits` has. */
export async function missingPlaces(
  git: Git,
  findings: readonly Finding[],
  commits: readonly string[],
): Promise<string[]> {
  const missing: string[] = [];
  for (const { file, line } of findings) {
    if (file === undefined && line === undefined) continue;
    const texts = await Promise.all(commits.map((commit) => git.readFile(commit, posix.normalize(file ?? ""))));
    const length = Math.max(...texts.map((text) => text?.replace(/\n$/, "").split("\n").length ?? 0));
    if ((line ?? 1) < 1 || (line ?? 1) > length) missing.push(`${file ?? "(no file)"}:${line ?? 1}`);
  }
  return missing;
}
