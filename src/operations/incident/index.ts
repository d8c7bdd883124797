import { z } from "zod";
import { addIncident, listIncidents } from "../../stages/lessons/incidents.ts";
import { Count, projectOperation, readOperation, ShortText, ShortTexts } from "../operation.ts";

const Moment = z.union([z.iso.date(), z.iso.datetime({ offset: true })], "expected 2026-10-20 or 2026-10-20T09:00:00Z");

export const incidentOperations = {
  "incident add": projectOperation({
    permission: "propose_lessons",
    remote: { clearance: "public", subjects: {} },
    input: z.strictObject({
      summary: ShortText,
      link: ShortText.optional(),
      faulty: ShortText.optional(),
      fix: ShortText.optional(),
      file: ShortTexts,
      at: Moment.optional(),
    }),
    run: (report, project, actor) => addIncident(project, actor, report),
  }),
  "incident list": readOperation({
    paging: { by: "limit" },
    input: z.strictObject({ limit: Count.optional() }),
    run: async ({ limit }, { store }) => (await listIncidents(store.db)).slice(0, limit),
  }),
};
