import { z } from "zod";
import { refused } from "../../core/errors.ts";
import type { Actor } from "../../core/roles.ts";
import { fetchTarget } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import { withLease } from "../../engine/lease.ts";
import { applyProposals } from "../../stages/lessons/apply.ts";
import { authorizeOffer, offerProposals } from "../../stages/lessons/apply-pull.ts";
import { authorizeEdits } from "../../stages/lessons/proposals/authorize.ts";
import { editedPaths } from "../../stages/lessons/proposals/files.ts";
import type { ApplyPlan } from "../../stages/lessons/proposals/plan.ts";
import {
  compareWaitingProposals,
  listWaitingProposals,
  resolveProposals,
  syncProposals,
} from "../../stages/lessons/proposals/waiting.ts";
import { listLessonProposals, type StoredLessonProposal, saveLessonProposal } from "../../store/lesson-proposals.ts";
import type { Db } from "../../store/schema.ts";
import { storeSeenBy } from "../clearance.ts";
import { Count, Flag, projectOperation, readOperation, Text, Texts } from "../operation.ts";

const LEASE = "lesson-proposals";

type ProposalView = Omit<StoredLessonProposal, "edits"> & { files: string[] };

interface ApplyResult {
  applied: ProposalView[];
  /** On `branch`, where they wait to be merged. */
  offered: ProposalView[];
  already_applied: string[];
  skipped: ApplyPlan["skipped"];
  /** What was written in the checkout, and is left to commit. */
  files: string[];
  branch: string | null;
  url: string | null;
}

function view({ edits, ...proposal }: StoredLessonProposal): ProposalView {
  return { ...proposal, files: editedPaths([{ edits }]) };
}

async function readAgain(db: Db, proposals: ReadonlyArray<{ proposal_id: string }>): Promise<ProposalView[]> {
  const ids = proposals.map(({ proposal_id }) => proposal_id);
  return (await resolveProposals(db, ids)).map(view);
}

function refuseSettled(proposals: readonly StoredLessonProposal[], allowed: StoredLessonProposal["status"]): void {
  const settled = proposals.find(({ status }) => status !== "waiting" && status !== allowed);
  if (!settled) return;
  throw refused(
    "proposal_settled",
    `${settled.proposal_id} is ${settled.status}${settled.note ? `: ${settled.note}` : ""}.`,
    "`hearsay lesson proposals` shows those that wait.",
  );
}

async function applyOrOffer(project: Project, actor: Actor, ids: string[], asPull: boolean): Promise<ApplyResult> {
  const { db } = project.store;
  if (asPull) {
    await authorizeOffer(project, actor);
    await fetchTarget(project);
  }
  await syncProposals(project);
  const seen = (await storeSeenBy(project.store, actor)).db;
  const named = ids.length > 0 ? await resolveProposals(seen, ids) : await listWaitingProposals(seen);
  refuseSettled(named, "applied");
  const choice = { proposals: named.filter(({ status }) => status === "waiting"), lenient: ids.length === 0 };
  const already_applied = named.filter(({ status }) => status === "applied").map(({ proposal_id }) => proposal_id);
  const nothing: ApplyResult = {
    applied: [],
    offered: [],
    already_applied,
    skipped: [],
    files: [],
    branch: null,
    url: null,
  };
  if (choice.proposals.length === 0) return nothing;

  if (asPull) {
    const { branch, url, ...plan } = await offerProposals(project, actor, choice);
    return { ...nothing, offered: await readAgain(db, plan.steps), skipped: plan.skipped, branch, url };
  }
  const plan = await applyProposals(project, actor, choice);
  return {
    ...nothing,
    applied: await readAgain(db, plan.steps),
    skipped: plan.skipped,
    files: editedPaths(plan.steps),
  };
}

export const listProposals = readOperation({
  paging: { by: "limit" },
  input: z.strictObject({ ids: Texts, all: Flag, limit: Count.optional() }),
  async run({ ids, all, limit }, project) {
    const { db } = project.store;
    await syncProposals(project);
    const changed = new Map(
      (await compareWaitingProposals(project)).map((each) => [each.proposal.proposal_id, each.changed]),
    );
    const found = await (ids.length > 0
      ? resolveProposals(db, ids)
      : all
        ? listLessonProposals(db)
        : listWaitingProposals(db));
    return found
      .slice(0, limit)
      .map((proposal) => ({ ...view(proposal), changed: changed.get(proposal.proposal_id) ?? [] }));
  },
});

export const apply = projectOperation({
  permission: "apply_lessons",
  remote: { clearance: "public", subjects: { ids: "checked_in_run" } },
  input: z
    .strictObject({ ids: Texts, all: Flag, pull_request: Flag })
    .refine(({ ids, all }) => all !== ids.length > 0, "expected the ids of proposals or lessons, or else `all`"),
  run: ({ ids, pull_request }, project, actor) =>
    withLease(project, actor, LEASE, (leased) => applyOrOffer(leased, actor, ids, pull_request)),
});

export const dismiss = projectOperation({
  permission: "apply_lessons",
  remote: { clearance: "public", subjects: { ids: "checked_in_run" } },
  input: z.strictObject({ ids: z.array(Text).min(1).max(200), reason: Text.optional() }),
  run: ({ ids, reason }, project, actor) =>
    withLease(project, actor, LEASE, async ({ store }) => {
      const named = await resolveProposals((await storeSeenBy(store, actor)).db, ids);
      refuseSettled(named, "dismissed");
      for (const proposal of named) await authorizeEdits(project, actor, proposal);
      await store.transaction(async (tx) => {
        for (const proposal of named)
          await saveLessonProposal(tx, {
            ...proposal,
            status: "dismissed",
            settled_by: actor.id,
            note: reason ?? null,
          });
      });
      return readAgain(store.db, named);
    }),
});
