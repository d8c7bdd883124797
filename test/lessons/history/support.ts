import { execFileSync } from "node:child_process";
import type { LessonFinding } from "../../../src/core/records/lesson.ts";
import { findInHistory } from "../../../src/stages/lessons/history/index.ts";
import { resolveRange } from "../../../src/stages/lessons/history/range.ts";
import { Git } from "../../../src/system/git/git.ts";
import { commit, type Files, git } from "../../support/repository.ts";

/** Twenty lines of code, with some replaced by their number. */
export const code = (replaced: Record<number, string> = {}) =>
  Array.from({ length: 20 }, (_, at) => `${replaced[at + 1] ?? `const value${at + 1} = ${at};`}\n`).join("");

export const tests = (...names: string[]) =>
  names.map((name) => `test("${name}", () => {\n  check("${name}");\n});\n`).join("");

export async function findings(dir: string, from?: string): Promise<LessonFinding[]> {
  const repository = new Git(dir);
  return (await findInHistory(repository, await resolveRange(repository, { from, to: "main" }))).findings;
}

export const patterns = async (dir: string, from?: string) => (await findings(dir, from)).map(({ pattern }) => pattern);

export function commitLater(dir: string, days: number, files: Files, message: string) {
  commit(dir, files, message);
  const env = { ...process.env, GIT_COMMITTER_DATE: new Date(Date.now() + days * 86_400_000).toISOString() };
  execFileSync("git", ["commit", "--quiet", "--amend", "--no-edit"], { cwd: dir, env });
  return git(dir, "rev-parse", "HEAD");
}

export function mergeBranch(dir: string, name: string, work: () => void, message = `Merge branch '${name}'`) {
  git(dir, "switch", "--quiet", "--create", name);
  work();
  git(dir, "switch", "--quiet", "main");
  git(dir, "merge", "--quiet", "--no-ff", "--message", message, name);
  return git(dir, "rev-parse", "HEAD");
}
