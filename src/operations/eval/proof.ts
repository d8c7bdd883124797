import { z } from "zod";
import { HearsayError } from "../../core/errors.ts";
import type { Proof } from "../../core/records/evidence.ts";
import { shortCommit } from "../../core/text.ts";
import { sandboxForCaller } from "../../domain/sandbox.ts";
import { proofCacheDir } from "../../system/cache.ts";
import { listPastFixes, type PastFix } from "../../verify/proof/past-fixes.ts";
import { operation, Text } from "../operation.ts";
import { proveCommits } from "../proof/prove-commits.ts";
import { repositoryAt } from "../repository.ts";

type Findings = Omit<Proof, "base" | "head" | "test_files">;
type Replay = PastFix & Findings & { duration_ms: number };

export const evalProof = operation({
  permission: "check",
  remote: false,
  input: z.strictObject({ last: z.coerce.number().int().min(1).max(1000).default(10), head: Text.default("HEAD") }),
  async run({ last, head }, session, actor): Promise<{ fixes: Replay[] }> {
    const settings = await session.settings();
    const sandbox = await sandboxForCaller(settings, actor);
    const git = await repositoryAt(settings.root);
    const { signal } = session;
    const found = await listPastFixes(git, await git.commit(head), last);

    function replay({ parent, commit }: PastFix, place: string): Promise<Findings> {
      const progress = (message: string): void => session.progress({ message: `${place}: ${message}` });
      const context = { git, settings, sandbox, cacheDir: proofCacheDir(), signal, progress };
      return proveCommits(context, { base: parent, head: commit, kind: "bug" });
    }

    /** An old commit may have a config that no longer parses, or files that a partial clone lacks. */
    function asBlocked(error: unknown): Findings {
      if (signal.aborted || !(error instanceof HearsayError)) throw error;
      const reason = { code: error.code, message: `${error.message} ${error.hint}`, verdict: "blocked" } as const;
      return { verdict: "blocked", reasons: [reason], suspicions: [], tests: [], checks: [] };
    }

    const fixes: Replay[] = [];
    for (const [index, fix] of found.entries()) {
      const started = performance.now();
      const findings = await replay(fix, `${shortCommit(fix.commit)}, ${index + 1} of ${found.length}`).catch(
        asBlocked,
      );
      fixes.push({ ...fix, ...findings, duration_ms: Math.round(performance.now() - started) });
    }
    return { fixes };
  },
});
