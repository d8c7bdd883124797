import { z } from "zod";
import { CaseId, Priority } from "../../core/cases/case.ts";
import { Pattern } from "../../core/cases/values.ts";
import { codeOf } from "../../core/errors.ts";
import type { Actor } from "../../core/roles.ts";
import { dateIn } from "../../core/time/calendar.ts";
import { Duration } from "../../core/time/duration.ts";
import { admitCase, rejectCase, writeDraft } from "../../stages/cases/admission.ts";
import type { DecisionContext } from "../../stages/cases/answers.ts";
import { type Discovery, discoverCases } from "../../stages/cases/discover/index.ts";
import { recordCase } from "../../stages/cases/record.ts";
import { listCases, requireCaseAsSeen, showCase } from "../../stages/cases/views.ts";
import { Count, operation, StateTag, Text, Texts } from "../operation.ts";
import type { Session } from "../session.ts";
import { verify } from "./verify.ts";

/** All are optional here, because `requireFourAnswers` names each missing one together with its question. */
export const answers = {
  real: Text.optional(),
  new: Text.optional(),
  decidable: Text.optional(),
  priority: Priority.optional(),
};

export async function decisionContext(session: Session, actor: Actor): Promise<DecisionContext> {
  const { root, config } = await session.settings();
  const store = (await session.existingProject())?.store;
  return { root, store, by: actor.id, on: dateIn(config.project.timezone, session.clock()) };
}

/** Whatever writes a case takes `admit`, which no agent's role has. */
export const caseOperations = {
  "case list": operation({
    permission: "read",
    remote: { reads: true, paging: { by: "limit" } },
    input: z.strictObject({
      status: z.enum(["live", "flaky", "blocked", "draft", "proposed", "rejected"]).optional(),
      limit: Count.optional(),
    }),
    run: async ({ status, limit }, session, actor) =>
      (await listCases(await decisionContext(session, actor), status)).slice(0, limit),
  }),
  "case show": operation({
    permission: "read",
    remote: { reads: true },
    input: z.strictObject({ id: Text }),
    run: async ({ id }, session, actor) => showCase(await decisionContext(session, actor), id),
  }),
  "case init": operation({
    permission: "admit",
    remote: false,
    input: z
      .strictObject({
        id: CaseId.optional(),
        run: z.string("give the command that sets the case off").pipe(Text),
        probe: Texts,
        handle: Pattern.optional(),
        until: Pattern.optional(),
        deadline: Duration.optional(),
        scenario: Text.optional(),
        covers: Texts,
        priority: Priority.default("P1"),
      })
      .refine(({ until, probe }) => !until || probe.length > 0, { path: ["until"], error: "needs a `probe` to poll" })
      .refine(({ until, deadline }) => until || !deadline, { path: ["deadline"], error: "needs `until`" }),
    run: async (input, session) => recordCase(await session.settings(), input, session.signal),
  }),
  "case draft": operation({
    permission: "admit",
    remote: { clearance: "private" },
    input: z.strictObject({ id: Text }),
    run: async ({ id }, session, actor) => writeDraft(await decisionContext(session, actor), id),
  }),
  "case admit": operation({
    permission: "admit",
    remote: { clearance: "private" },
    input: z.strictObject({ id: Text, shown: z.string().optional(), seen: StateTag.optional(), ...answers }),
    async run({ id, seen, shown, ...given }, session, actor) {
      const context = await decisionContext(session, actor);
      await requireCaseAsSeen(context, id, seen, shown);
      return admitCase(context, id, given);
    },
  }),
  "case reject": operation({
    permission: "admit",
    remote: { clearance: "private" },
    input: z.strictObject({ id: Text, reason: Text.optional(), ...answers }),
    run: async ({ id, ...given }, session, actor) => rejectCase(await decisionContext(session, actor), id, given),
  }),
  "case discover": operation({
    permission: "check",
    remote: false,
    input: z.strictObject({ files: z.array(z.string().min(1)).default([]) }),
    async run({ files }, session): Promise<Discovery> {
      const { root } = await session.settings();
      const project = await session.project().catch((error: unknown) => {
        if (codeOf(error) !== "no_project") throw error;
      });
      return discoverCases(files, { root, cwd: session.cwd, signal: session.signal }, project?.store);
    },
  }),
  verify,
};
