import { z } from "zod";
import { codeOf } from "../../../core/errors.ts";
import type { RepositoryApi } from "../../forges/repository-api.ts";

const Branch = z.object({
  protection: z.object({ required_status_checks: z.object({ contexts: z.array(z.string()) }).nullish() }).nullish(),
});
const Rule = z.object({
  type: z.string().optional(),
  parameters: z.object({ required_status_checks: z.array(z.object({ context: z.string() })).optional() }).nullish(),
});

/** The checks that classic protection and rulesets require on a branch. */
export async function listRequiredChecks(api: RepositoryApi, branch: string): Promise<string[]> {
  const { protection } = await api.call(Branch, `/branches/${encodeURIComponent(branch)}`);
  const ofRules = (await listRules(api, branch)).flatMap(({ parameters }) => parameters?.required_status_checks ?? []);
  return [...(protection?.required_status_checks?.contexts ?? []), ...ofRules.map(({ context }) => context)];
}

/** Whether a ruleset puts this rule on the branch, which need not exist. Classic protection may have it unseen. */
export async function hasRule(
  api: RepositoryApi,
  branch: string,
  type: "merge_queue" | "required_signatures",
): Promise<boolean> {
  return (await listRules(api, branch)).some((rule) => rule.type === type);
}

function listRules(api: RepositoryApi, branch: string): Promise<Array<z.infer<typeof Rule>>> {
  return api.all(z.array(Rule), `/rules/branches/${encodeURIComponent(branch)}`).catch((error: unknown) => {
    // Older servers and private repositories on the free plan have no rulesets.
    if (codeOf(error) === "forge_refused") return [];
    throw error;
  });
}
