import type { GithubForge } from "../../../core/config/sources/github.ts";
import { type Diagnosis, note, problem } from "../../../core/records/diagnosis.ts";
import { listOf } from "../../../core/text.ts";
import { mayBeHidden } from "../../forges/checks.ts";
import type { RepositoryApi } from "../../forges/repository-api.ts";
import { listChecks } from "./checks.ts";
import { UNSIGNED_CURE } from "./merge.ts";
import { hasRule, listRequiredChecks } from "./rules.ts";
import type { GithubService } from "./service.ts";

const TOPIC = "forge";

/** What would keep a pull request from being opened or merged. */
export async function examineForge(
  api: RepositoryApi,
  service: GithubService,
  config: GithubForge,
  target: string,
): Promise<Diagnosis[]> {
  return [
    ...(await examineApp(service)),
    ...(await examineChecks(api, service, config, target)),
    ...(await examineSignatures(api, config, target)),
  ];
}

async function examineApp(service: GithubService): Promise<Diagnosis[]> {
  const permissions = await service.appPermissions?.();
  const lacking = ["contents", "pull_requests"].filter((name) => permissions && permissions[name] !== "write");
  if (lacking.length === 0) return [];
  const cure = `Give ${service.credentials} write access to ${listOf(lacking).replace("_", " ")}.`;
  return [problem(TOPIC, "The App cannot publish and merge fixes.", cure)];
}

async function examineChecks(
  api: RepositoryApi,
  { credentials }: GithubService,
  { required_checks, app }: GithubForge,
  target: string,
): Promise<Diagnosis[]> {
  if (required_checks.length === 0 && (await listRequiredChecks(api, target)).length === 0) return [];
  const { checks, forbidden } = await listChecks(api, encodeURIComponent(target));
  if (forbidden.length === 0) return [];
  const message = `GitHub hides ${listOf(forbidden)} from ${credentials}`;
  const cure =
    !app && forbidden.includes("check runs")
      ? "A fine-grained token cannot read check runs: use a classic token with the scope repo, or sign in with forge.app."
      : `Give it read access to ${listOf(forbidden).replace("check runs", "checks")}.`;
  const unseen = required_checks.filter((wanted) => mayBeHidden(wanted, checks));
  return unseen.length > 0
    ? [problem(TOPIC, `${message}, and forge.required_checks waits to see ${listOf(unseen)} pass.`, cure)]
    : [note(TOPIC, `${message}, so GitHub decides whether the required checks have passed.`, cure)];
}

async function examineSignatures(
  api: RepositoryApi,
  { merge_method }: GithubForge,
  target: string,
): Promise<Diagnosis[]> {
  if (await hasRule(api, "hearsay/task", "required_signatures")) {
    const message = "A ruleset requires signed commits on Hearsay's branches, so its unsigned ones cannot be pushed.";
    return [problem(TOPIC, message, "Exclude hearsay/** from that ruleset, unless this account may bypass it.")];
  }
  if (!(await hasRule(api, target, "required_signatures"))) return [];
  const message = `${target} requires signed commits, and Hearsay's are unsigned.`;
  return merge_method === "squash"
    ? [note(TOPIC, message, "GitHub signs a squash. If it refuses one, someone who may bypass the rule has to merge.")]
    : [problem(TOPIC, message, UNSIGNED_CURE)];
}
