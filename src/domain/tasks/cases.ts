import type { Judgement } from "../../core/records/evidence.ts";
import type { Attempt } from "../../core/records/task.ts";
import { judgeCases } from "../../verify/cases/judge-commit.ts";
import type { ProofContext } from "../../verify/proof/index.ts";
import type { Project } from "../project.ts";
import { waivedGates } from "./approval.ts";

/** Adds to a judgement of `revision` what the cases that match the attempt's patch show there. */
export async function withCases<Judged extends Judgement>(
  { root, store }: Project,
  context: ProofContext,
  attempt: Attempt,
  commits: { revision: string; casesFrom: string },
  earlier: Judged,
): Promise<Judged> {
  const waived = await waivedGates(store.db, attempt);
  return {
    ...earlier,
    ...(await judgeCases(context, { ...commits, changed: attempt.files, projectRoot: root, earlier, waived })),
  };
}
