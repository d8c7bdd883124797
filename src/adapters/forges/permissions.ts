import { z } from "zod";
import { FEATURES, type Feature, listPermissions, type NeedName, TOKEN_NEEDS } from "../../core/config/permissions.ts";
import type { ForgeKind } from "../../core/config/sources/index.ts";
import { groupBy } from "../../core/lists.ts";
import { type Diagnosis, note, ok, problem } from "../../core/records/diagnosis.ts";
import { listOf } from "../../core/text.ts";
import { type HttpAnswer, request } from "../../system/http.ts";
import { type RepositoryApi, requireSuccess } from "./repository-api.ts";

/** No commit has this id, so a status for it is refused once the token has been checked. */
export const NO_COMMIT = "0".repeat(40);

/** `false` is a permission that the token lacks. `cure` is for any other obstacle, and `doubt` for an open question. */
export type Proof = boolean | { cure: string } | { doubt: string; cure: string };

/** Tries what a token can do in one repository, and changes nothing there. */
export interface PermissionProver {
  kind: ForgeKind;
  api: RepositoryApi;
  /** Such as "the token in GITHUB_TOKEN". */
  credentials: string;
  prove(need: NeedName): Promise<Proof>;
}

const ArchiveState = z.object({ archived: z.boolean().optional() });

export async function examinePermissions(prover: PermissionProver, topic: Feature): Promise<Diagnosis[]> {
  const { kind, api, credentials } = prover;
  if ((await api.call(ArchiveState, "")).archived)
    return [problem(topic, `${api.repo} is archived, so nothing can be written there.`, "Unarchive it.")];
  const proofs: Array<{ need: NeedName; proof: Proof }> = [];
  for (const need of FEATURES[topic]) proofs.push({ need, proof: await prover.prove(need) });

  const cureFor = ({ need, proof }: (typeof proofs)[number]): string =>
    typeof proof === "object" ? proof.cure : `Give ${credentials} ${listOf(listPermissions(kind, [need]))}.`;
  const found: Diagnosis[] = [];
  const lacking: typeof proofs = [];
  for (const each of proofs) {
    const { need, proof } = each;
    const rule = TOKEN_NEEDS[need];
    if (proof === true) continue;
    if (proof && "doubt" in proof) found.push(note(topic, proof.doubt, proof.cure));
    else if ("without" in rule)
      found.push(note(topic, `Hearsay cannot ${rule.to}, so ${rule.without}.`, cureFor(each)));
    else lacking.push(each);
  }
  const inWords = (some: typeof proofs): string[] => some.map(({ need }) => TOKEN_NEEDS[need].to);
  const proven = inWords(proofs.filter(({ proof }) => proof === true));
  return [
    ...(proven.length > 0 ? [ok(topic, `In ${api.repo}, Hearsay can ${proven.join("; ")}.`)] : []),
    ...[...groupBy(lacking, cureFor)].map(([cure, some]) =>
      problem(topic, `In ${api.repo}, Hearsay cannot ${inWords(some).join("; ")}.`, cure),
    ),
    ...new Map(found.map((each) => [each.message, each])).values(),
  ];
}

/** For a request that the forge turns down as pointless, but only after it has checked the token. */
export function passedTheTokenCheck(answer: HttpAnswer): boolean {
  if (answer.status === 401 || answer.status >= 500) requireSuccess(answer);
  return answer.status !== 403;
}

/** Asks git's server for the start of a push, and sends none. */
export async function mayStartPush(api: RepositoryApi, siteUrl: string): Promise<boolean> {
  const authorization = await api.gitAuthorization();
  const git = { ...api.service, base: siteUrl, headers: () => ({ authorization }) };
  const answer = await request(git, `/${api.repo}.git/info/refs?service=git-receive-pack`);
  if (answer.status >= 500) requireSuccess(answer);
  return answer.status === 200;
}
