import { z } from "zod";
import type { Proof } from "../../core/records/evidence.ts";
import { shortCommit } from "../../core/text.ts";
import { sandboxForCaller } from "../../domain/sandbox.ts";
import { proofCacheDir } from "../../system/cache.ts";
import type { Git } from "../../system/git/git.ts";
import { Workbench } from "../../system/git/workbench.ts";
import { readPolicy } from "../../system/policy.ts";
import { prove } from "../../verify/proof/prove.ts";
import { Flag, operation, Text } from "../operation.ts";
import { mergeBase, repositoryAt } from "../repository.ts";

export const proofOperations = {
  prove: operation({
    permission: "check",
    remote: { clearance: "public", subjects: {} },
    input: z.object({
      base: z.string("name the commit that the patch starts from, such as main").pipe(Text),
      head: Text.default("HEAD"),
      feature: Flag,
      cache: z.boolean().default(true),
    }),
    async run(input, session, actor): Promise<Proof & { notes: string[] }> {
      const settings = await session.settings();
      const sandbox = await sandboxForCaller(settings, actor);
      const git = await repositoryAt(settings.root);
      const [named, head] = [await git.commit(input.base), await git.commit(input.head)];
      const base = await mergeBase(git, input.base, input.head);
      const notes: string[] = [];
      if (base !== named)
        notes.push(`${input.base} has moved on, so the base is the merge base, ${shortCommit(base)}.`);
      if (await hasUncommittedWork(git, head))
        notes.push("There are uncommitted changes, which the proof does not see.");

      const policy = await readPolicy(git, settings, base, head);
      const cacheDir = input.cache ? proofCacheDir() : undefined;
      const progress = (message: string): void => session.progress({ message });
      const proof = await Workbench.use(git, (bench) =>
        prove(
          { bench, policy, sandbox, cacheDir, signal: session.signal, progress },
          { base, head, kind: input.feature ? "feature" : "bug" },
        ),
      );
      return { ...proof, notes };
    },
  }),
};

async function hasUncommittedWork(git: Git, head: string): Promise<boolean> {
  if (head !== (await git.findCommit("HEAD"))) return false;
  // A plain `git status` would rewrite the index.
  return Boolean(await git.ask(["--no-optional-locks", "status", "--porcelain"]));
}
