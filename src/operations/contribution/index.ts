import { basename, dirname, resolve } from "node:path";
import { z } from "zod";
import { invalid } from "../../core/errors.ts";
import { parseJson } from "../../core/parse/json.ts";
import { parseInput } from "../../core/parse/schema-issues.ts";
import { type Contribution, contributionScope, type ProofStage, proofStage } from "../../core/records/contribution.ts";
import { Contract } from "../../core/records/task.ts";
import { fetchTarget } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import { getFollowed, listFollowed } from "../../stages/contributions/followed.ts";
import { type PullOrder, packOrders } from "../../stages/contributions/pack.ts";
import { isFromOutside, isReadyToProve, orderFor } from "../../stages/contributions/prove.ts";
import { ReportedProof, recordReportedProof } from "../../stages/contributions/reported-proof.ts";
import { proveStrangersCode } from "../../stages/contributions/run-proof.ts";
import { proofOfContribution } from "../../store/contributions.ts";
import { readUntrustedFile } from "../../system/untrusted-file.ts";
import { realProver } from "../../verify/proof/prover.ts";
import { Count, operation, projectOperation, readOperation, Text } from "../operation.ts";
import { repositoryAt } from "../repository.ts";
import { goAhead } from "./go-ahead.ts";

const OnePull = z.strictObject({ pull: Count.max(999_999_999) });

type ContributionView = Pick<Contribution, "state" | "head" | "trust" | "proof"> & {
  pull: number;
  stage: ProofStage;
  /** Who let this head run, where a writer did not push it. */
  go_ahead_by: string | null;
  cluster_ids: string[];
};

async function viewContribution(project: Project, pull: number): Promise<ContributionView> {
  const contribution = await getFollowed(project, pull);
  const { state, head, trust, approved_by, asked_by, issues } = contribution;
  return {
    ...{ pull, state, head, trust },
    stage: proofStage(contribution),
    go_ahead_by: asked_by ?? approved_by,
    cluster_ids: [...new Set(issues.map(({ cluster_id }) => cluster_id))],
    proof: await proofOfContribution(project.store.db, contribution),
  };
}

async function listDue(project: Project): Promise<PullOrder[]> {
  const followed = project.config.sandbox === "none" ? [] : await listFollowed(project);
  const due = followed.filter((each) => isFromOutside(each) && isReadyToProve(project, each));
  return Promise.all(due.map(async (each) => ({ pull: each.number, ...(await orderFor(project, each)) })));
}

async function readProofFile(path: string): Promise<unknown> {
  const proof = parseJson((await readUntrustedFile(dirname(path), basename(path))) ?? "");
  if (proof !== undefined) return proof;
  const hint = "Name a file that holds what `hearsay contribution test --json` printed.";
  throw invalid("unreadable_proof", `${path} is missing, or is not JSON.`, hint, { field: "file" });
}

export const contributionOperations = {
  "contribution show": readOperation({
    input: OnePull,
    run: ({ pull }, project) => viewContribution(project, pull),
  }),

  "contribution prove": projectOperation({
    permission: "review",
    remote: { clearance: "private" },
    input: OnePull.extend({
      head: z
        .string()
        .toLowerCase()
        .regex(/^[0-9a-f]{7,64}$/, "expected a commit id")
        .optional(),
      as_of: z.iso.datetime({ offset: true }).optional(),
    }),
    async run({ pull, ...seen }, project, actor) {
      await goAhead(project, actor, pull, seen);
      return viewContribution(project, pull);
    },
  }),

  "contribution due": readOperation({
    input: z.strictObject({}),
    run: (_, project) => listDue(project),
  }),

  "contribution pack": operation({
    permission: "check",
    remote: false,
    input: z.strictObject({ dir: Text }),
    refUse: () => "read",
    async run({ dir }, session): Promise<PullOrder[]> {
      if (!contributionScope((await session.settings()).config)) return [];
      const project = await session.project();
      return packOrders(project, await listDue(project), resolve(session.cwd, dir));
    },
  }),

  "contribution test": operation({
    permission: "check",
    remote: false,
    input: z.strictObject({ base: Text, head: Text, target: Text, kind: Contract.shape.kind.default("bug") }),
    async run({ base, head, target, kind }, session) {
      const { signal, progress } = session;
      const settings = await session.settings();
      const git = await repositoryAt(settings.root);
      const order = {
        base: await git.commit(base),
        head: await git.commit(head),
        target: await git.commit(target),
        kind,
      };
      return proveStrangersCode({ ...settings, git, prover: realProver, signal, progress }, order);
    },
  }),

  "contribution record": projectOperation({
    // A job has no git identity that `owners` could list.
    permission: "review",
    remote: false,
    input: OnePull.extend({ file: Text }),
    async run({ pull, file }, project) {
      const { proof } = parseInput(z.object({ proof: ReportedProof }), { proof: await readProofFile(resolve(file)) });
      // A job's clone is new, and has no copy of the target yet.
      await fetchTarget(project);
      await recordReportedProof(project, await getFollowed(project, pull), proof);
      return viewContribution(project, pull);
    },
  }),
};
