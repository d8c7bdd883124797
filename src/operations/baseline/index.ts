import { z } from "zod";
import { approveBaselines } from "../../stages/cases/baselines.ts";
import { listPendingBaselines } from "../../stages/cases/pending-baselines.ts";
import { answers, decisionContext } from "../case/index.ts";
import { Count, Flag, operation, StateTag, Text } from "../operation.ts";

export const baselineOperations = {
  "baseline list": operation({
    permission: "read",
    remote: { reads: true, paging: { by: "limit" } },
    input: z.strictObject({ case_id: Text.optional(), limit: Count.optional() }),
    run: async ({ case_id, limit }, session) =>
      (await listPendingBaselines((await session.settings()).root, case_id)).slice(0, limit),
  }),
  "baseline approve": operation({
    permission: "admit",
    remote: { clearance: "public", subjects: { case_id: "unrestricted" } },
    input: z.strictObject({
      case_id: Text,
      target: Text.optional(),
      run: Text.optional(),
      seen: StateTag.optional(),
      dry_run: Flag,
      ...answers,
    }),
    run: async ({ case_id, target, run, seen, dry_run, ...given }, session, actor) =>
      approveBaselines(await decisionContext(session, actor), { case_id, target, run, seen, dry_run }, given),
  }),
};
