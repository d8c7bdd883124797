import { saysRealFix } from "../../core/commit-messages.ts";
import { type Git, splitOnNul } from "../../system/git/git.ts";
import { fileRole } from "../file-role.ts";
import { ALL_RUNNERS } from "../runners/index.ts";

const COMMITS_SEARCHED = 5000;

export interface PastFix {
  commit: string;
  parent: string;
  subject: string;
  committed_at: string;
}

/** The latest commits before `head`, newest first, whose subject claims a fix and that change both source and tests. */
export async function listPastFixes(git: Git, head: string, most: number): Promise<PastFix[]> {
  const options = ["-z", "--min-parents=1", "--no-merges", "--no-show-signature", `--max-count=${COMMITS_SEARCHED}`];
  const log = await git.run(["log", ...options, "--format=%H%n%P%n%cI%n%s", head, "--"]);
  const fixes: PastFix[] = [];
  for (const entry of splitOnNul(log)) {
    const [commit = "", parent = "", committed_at = "", subject = ""] = entry.split("\n");
    if (saysRealFix(subject) && (await changesSourceAndTests(git, parent, commit)))
      fixes.push({ commit, parent, subject, committed_at });
    if (fixes.length === most) break;
  }
  return fixes;
}

async function changesSourceAndTests(git: Git, parent: string, commit: string): Promise<boolean> {
  const paths = (await git.changes(parent, commit)).map(({ path }) => path);
  const others = paths.filter((path) => !ALL_RUNNERS.some((runner) => runner.isTestPath(path)));
  let [hasSource, hasTests] = [false, others.length < paths.length];
  for (const path of others.filter((each) => fileRole(each) === "source")) {
    const graft = ALL_RUNNERS.find(({ mixesTests }) => mixesTests?.(path))?.graftTests;
    if (!graft) {
      hasSource = true;
      continue;
    }
    // Rust keeps tests inside source files.
    const [before = "", after = ""] = await Promise.all([git.readFile(parent, path), git.readFile(commit, path)]);
    hasSource ||= (await graft(path, before, "")) !== (await graft(path, after, ""));
    hasTests ||= (await graft(path, before, after)) !== before;
  }
  return hasSource && hasTests;
}
