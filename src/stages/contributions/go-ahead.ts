import { type HearsayError, refused } from "../../core/errors.ts";
import type { ForgePull } from "../../core/ports/contributions.ts";
import { contributionSubject } from "../../core/records/contribution.ts";
import type { Actor } from "../../core/roles.ts";
import { shortCommit } from "../../core/text.ts";
import type { Project } from "../../domain/project.ts";
import { UNPROVEN, updateContribution } from "../../store/contributions.ts";
import { clearFailures } from "../../store/step-failures.ts";
import { getFollowed, isRelevant } from "./followed.ts";
import { type ForgeRepository, judgeTrust } from "./forge.ts";
import { lacksSandbox } from "./prove.ts";

/** How a maintainer says which head they read. */
export interface SeenHead {
  /** Its hash, or the start of that. */
  head?: string;
  /** When they said so, by the forge's clock. */
  as_of?: string;
}

/** Records a maintainer's request to prove the pull request's present head, for the first time or again. */
export async function askForProof(
  project: Project,
  actor: Actor,
  repository: ForgeRepository,
  pull: ForgePull,
  seen: SeenHead,
): Promise<void> {
  const { config, store } = project;
  const { number, head } = pull;
  const contribution = await getFollowed(project, number);
  if (!isRelevant(project, contribution)) {
    throw refused(
      "no_known_issue",
      `Pull request ${number} is not for ${config.project.target}, or names no issue that Hearsay knows.`,
      "Its title or description has to say `Fixes` or `Refs`, and the issue's number.",
    );
  }
  if (!head.startsWith(seen.head ?? "")) throw unclearHead(pull, `is at ${shortCommit(head)}, not ${seen.head}`);
  const trust = await judgeTrust(repository, pull);
  if (lacksSandbox(project, { ...contribution, trust })) {
    const hint = "Take `sandbox: none` out of hearsay.yaml.";
    throw refused("no_sandbox", `The code of pull request ${number} runs only in a sandbox, and there is none.`, hint);
  }
  // An author can make two commits whose hashes start alike, so only the whole hash speaks for itself.
  if (trust === "stranger" && seen.head !== head) await requireNoPushSince(repository, pull, seen.as_of);
  await store.transaction(async (tx) => {
    await updateContribution(tx, { ...contribution, head }, { ...UNPROVEN, asked_by: actor.id });
    await clearFailures(tx, { subject: contributionSubject(pull) });
  });
}

async function requireNoPushSince(
  { forge }: ForgeRepository,
  pull: ForgePull,
  time: string | undefined,
): Promise<void> {
  if (time === undefined) throw unclearHead(pull, "needs a go-ahead that names its head");
  const last = (await forge.contributions.listPushes(pull)).at(-1);
  if (last?.head === pull.head && Date.parse(last.at) < Date.parse(time)) return;
  throw unclearHead(pull, "may have been pushed to since you read it");
}

function unclearHead({ number, head }: ForgePull, fault: string): HearsayError {
  return refused(
    "head_unclear",
    `Pull request ${number} ${fault}.`,
    `Read it, and ask again with its whole hash: ${head}`,
  );
}
