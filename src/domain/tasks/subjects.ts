import { gitLines } from "../../adapters/forges/git/history.ts";
import type { Git } from "../../system/git/git.ts";

const MOST_SUBJECTS = 100;
const MOST_FILES = 20;

/** The latest subjects that people wrote, up to `commit`. With `files`, only of the commits that changed one. */
export async function recentSubjects(git: Git, commit: string, files: readonly string[] = []): Promise<string[]> {
  const paths = files.slice(0, MOST_FILES).map((file) => `:(top,literal)${file}`);
  const most = `--max-count=${paths.length > 0 ? MOST_SUBJECTS / 5 : MOST_SUBJECTS}`;
  const lines = await gitLines(git, [
    "rev-list",
    most,
    "--no-merges",
    "--format=%x09%an%x09%s",
    commit,
    "--",
    ...paths,
  ]);
  return lines.flatMap((line) => {
    const [, author = "", subject] = line.split("\t");
    return subject && !/\[bot\]$|^Hearsay$/.test(author) ? subject : [];
  });
}

export function readSubject(git: Git, commit: string): Promise<string> {
  return git.run(["show", "--no-patch", "--no-show-signature", "--format=%s", commit, "--"]);
}
