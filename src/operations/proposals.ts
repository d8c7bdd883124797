import { z } from "zod";
import { approveProposal, dismissProposal, listProposals, showProposal } from "../stages/triage/model/proposals.ts";
import { Count, Flag, projectOperation, Text } from "./operation.ts";

export const proposalOperations = {
  "proposal list": projectOperation({
    permission: "read",
    input: z.strictObject({ all: Flag, cluster: Text.optional(), limit: Count.optional() }),
    run: (filter, { store }) => listProposals(store.db, filter),
  }),
  "proposal show": projectOperation({
    permission: "read",
    input: z.strictObject({ proposal_id: Text }),
    run: ({ proposal_id }, { store }) => showProposal(store.db, proposal_id),
  }),
  "proposal approve": projectOperation({
    permission: "decide",
    input: z.strictObject({ proposal_id: Text }),
    run: ({ proposal_id }, project, actor) => approveProposal(project, actor, proposal_id),
  }),
  "proposal dismiss": projectOperation({
    permission: "decide",
    input: z.strictObject({ proposal_id: Text, reason: Text.optional() }),
    run: ({ proposal_id, reason }, project, actor) => dismissProposal(project, actor, proposal_id, reason),
  }),
};
