import { z } from "zod";
import { parseJson } from "../../core/parse/json.ts";
import { TriageAnswer } from "../../core/records/proposal.ts";
import { clearanceOf } from "../../core/roles.ts";
import { withLease } from "../../engine/lease.ts";
import { briefTriager, offerAnswer } from "../../stages/triage/model/agent-triager.ts";
import { approveProposal, dismissProposal, listProposals, showProposal } from "../../stages/triage/model/proposals.ts";
import { SUBJECT } from "../../stages/triage/model/step.ts";
import { Count, Flag, projectOperation, readOperation, Text } from "../operation.ts";

/** The command line gives it as text. What is not JSON is left for the schema to refuse. */
function fromJson(value: unknown): unknown {
  return typeof value === "string" ? (parseJson(value) ?? value) : value;
}

export const proposalOperations = {
  "proposal list": readOperation({
    paging: { by: "limit" },
    input: z.strictObject({ all: Flag, cluster: Text.optional(), limit: Count.optional() }),
    run: (filter, { store }) => listProposals(store.db, filter),
  }),
  "proposal show": readOperation({
    input: z.strictObject({ proposal_id: Text }),
    run: ({ proposal_id }, { store }) => showProposal(store.db, proposal_id),
  }),
  "proposal brief": projectOperation({
    permission: "decide",
    remote: { reads: true },
    input: z.strictObject({ cluster_id: Text }),
    async run({ cluster_id }, project, actor) {
      const { instructions, data } = await briefTriager(project, cluster_id, clearanceOf(actor));
      return { instructions, data };
    },
  }),
  "proposal submit": projectOperation({
    permission: "decide",
    remote: { subjects: { cluster_id: "problem" } },
    input: z.strictObject({ cluster_id: Text, answer: z.preprocess(fromJson, TriageAnswer) }),
    run: ({ cluster_id, answer }, project, actor) =>
      withLease(project, actor, SUBJECT, (context) => offerAnswer(context, cluster_id, answer, clearanceOf(actor))),
  }),
  "proposal approve": projectOperation({
    permission: "decide",
    remote: { subjects: { proposal_id: "proposal" } },
    input: z.strictObject({ proposal_id: Text }),
    run: ({ proposal_id }, project, actor) => approveProposal(project, actor, proposal_id),
  }),
  "proposal dismiss": projectOperation({
    permission: "decide",
    remote: { subjects: { proposal_id: "proposal" } },
    input: z.strictObject({ proposal_id: Text, reason: Text.optional() }),
    run: ({ proposal_id, reason }, project, actor) => dismissProposal(project, actor, proposal_id, reason),
  }),
};
