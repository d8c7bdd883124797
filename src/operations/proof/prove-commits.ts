import type { Proof } from "../../core/records/evidence.ts";
import type { Git } from "../../system/git/git.ts";
import { Workbench } from "../../system/git/workbench.ts";
import { readPolicy } from "../../system/policy.ts";
import type { Settings } from "../../system/settings.ts";
import type { ProofContext } from "../../verify/context.ts";
import { type Claim, prove } from "../../verify/proof/prove.ts";

/** Proves a claim about two commits of the user's own repository, by the policy of its base. */
export async function proveCommits(
  { git, settings, ...context }: Omit<ProofContext, "bench" | "policy"> & { git: Git; settings: Settings },
  claim: Claim,
): Promise<Proof> {
  const policy = await readPolicy(git, settings, claim.base, claim.head);
  return Workbench.use(git, (bench) => prove({ ...context, bench, policy }, claim));
}
