import {
  parseClosedIssueNumbers,
  parseClosedIssues,
  parseNamedByPull,
} from "../../../src/adapters/forges/closing-words.ts";
import { tailOfLog } from "../../../src/adapters/forges/job-log.ts";
import { learnConvention } from "../../../src/core/subjects/convention.ts";
import { writeSubject } from "../../../src/core/subjects/write.ts";
import { type Change, isFix, readChanges } from "../../../src/stages/lessons/history/changes.ts";
import { readPatches } from "../../../src/stages/lessons/history/patches.ts";
import type { Git } from "../../../src/system/git/git.ts";
import { readPatch } from "../../../web/src/ui/read-patch.ts";
import { drain, type Targets } from "./target.ts";

const MESSAGES = [
  "Merge pull request #12 from a/fix-crash\n\nfix(ui)!: stop the crash (#3)\n\nCloses a/b#4, fixes https://a.example/a/b/issues/5 `x` <!-- y -->",
  'Revert "Fix a typo"\n\nThis reverts commit 5d1e0c7aa.\nSee merge request a/b!7',
  "Merge branch 'hotfix/a' into main\n\n[BUG-1] WIP 修复 release v1.2.3",
];
const DIFF = `diff --git "a/src/\\303 a.js" "b/src/\\303 a.js"
index 1..2 100644
@@ -1,2 +1 @@ mod tests {
-  return a; // b
+<<<<<<< HEAD
diff --git a/a.js b/test/a.test.js
rename from a.js
rename to test/a.test.js
@@ -0,0 +1 @@
+it.only("a", () => {}); @pytest.mark.skip
Binary files a and b differ
`;

/** Git's framing is kept whole: only what an author of commits controls is mutated. */
function gitPrinting(output: string): Git {
  return {
    run: async () => "1 c a b",
    async *stream() {
      yield Buffer.from(output);
    },
  } as unknown as Git;
}

export const gitTargets: Targets = {
  "commit subject": {
    seeds: MESSAGES,
    parse(words) {
      const nearby = words.split("\n");
      return writeSubject(learnConvention(nearby), { kind: "bug", words, files: ["src/a.js"], nearby });
    },
  },
  "job log": {
    seeds: ["2026-01-01T00:00:00.1Z \u001b[31mfail\r50%\n##[error]Exit 1\nPost job cleanup."],
    parse: tailOfLog,
  },
  "git log": {
    seeds: MESSAGES,
    async parse(text) {
      const git = gitPrinting(`commit c\na b\n1\n${text.replaceAll("\0", "")}\0`);
      return (await readChanges(git, { from: null, to: "c", truncated: false })).map(isFix);
    },
  },
  "git diff": {
    seeds: [DIFF],
    parse: (text) => drain(readPatches(gitPrinting(`c\n${text}`), [{ id: "c", parents: [] } as unknown as Change])),
  },
  "dashboard diff": { seeds: [DIFF], parse: readPatch },
  "closing words": {
    seeds: MESSAGES,
    parse: (text) => [
      parseClosedIssues(text, "a/b"),
      parseClosedIssueNumbers(text, "a/b"),
      parseNamedByPull(text, text, "a/b"),
    ],
  },
};
