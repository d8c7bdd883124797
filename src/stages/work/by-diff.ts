import { invalid, refused } from "../../core/errors.ts";
import type { Attempt, Task, WorkerReport } from "../../core/records/task.ts";
import { lastLines, oneLine } from "../../core/text.ts";
import type { Leased } from "../../domain/step.ts";
import { releaseLease } from "../../store/leases.ts";
import { Workbench } from "../../system/git/workbench.ts";
import { submitPatch } from "./attempts.ts";

/** Takes a unified diff against the attempt's base as its patch, and ends the claim. */
export async function submitDiff(
  context: Leased,
  task: Task,
  attempt: Attempt,
  report: WorkerReport,
  diff: string,
): Promise<void> {
  const refusal = await Workbench.use(context.git, async (bench) =>
    submitPatch(context, bench, task, attempt, {
      tree: await patchedTree(bench, attempt.base, diff),
      report,
      isDiff: true,
    }),
  );
  if (refusal)
    throw refused("patch_refused", refusal, "Send the fix and its test as one diff. Your claim still holds.");
  await releaseLease(context.store.db, context.lease);
}

/** Only an index is patched, so no path or link in the diff reaches the disk. */
async function patchedTree(bench: Workbench, base: string, diff: string): Promise<string> {
  // A binary hunk is compressed, so the diff's size would say nothing of what it unpacks to.
  if (/^GIT binary patch/m.test(diff))
    throw invalid("bad_patch", "The patch has a binary hunk.", "Leave binary files out, or submit from a workspace.");
  const env = { GIT_INDEX_FILE: bench.path("index") };
  await bench.git.run(["read-tree", base], { env });
  const input = diff.endsWith("\n") ? diff : `${diff}\n`;
  const { ok, stderr } = await bench.git.try(["apply", "--cached", "--whitespace=nowarn"], { env, input });
  if (ok) return bench.git.run(["write-tree"], { env });
  throw invalid(
    "bad_patch",
    `The patch does not apply to ${base}: ${oneLine(lastLines(stderr, 4), 500)}`,
    `Send what \`git add -A && git diff --cached ${base}\` prints. Your claim still holds.`,
  );
}
