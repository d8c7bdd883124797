import { z } from "zod";
import { OUTWARD } from "../../core/records/pause.ts";
import { addPauses, endPauses, listPauses } from "../../store/pauses.ts";
import { redact } from "../../system/redaction/index.ts";
import { projectOperation, Text } from "../operation.ts";
import { saveOperation } from "./backup.ts";
import { migrate } from "./migrate.ts";
import { restore } from "./restore.ts";

/** None means all. */
const Activities = z.array(z.enum(OUTWARD)).max(OUTWARD.length).default([]);

export const upkeepOperations = {
  pause: projectOperation({
    permission: "operate",
    remote: { clearance: "private" },
    input: z.strictObject({ activities: Activities, reason: Text.max(500).optional() }),
    async run({ activities, reason }, { store }, actor) {
      const facts = { paused_by: actor.id, paused_at: store.now(), reason: reason ? await redact(reason) : null };
      const pauses = (activities.length > 0 ? activities : OUTWARD).map((activity) => ({ activity, ...facts }));
      await store.transaction((tx) => addPauses(tx, pauses));
      return { paused: await listPauses(store.db) };
    },
  }),

  resume: projectOperation({
    permission: "operate",
    remote: { clearance: "private" },
    input: z.strictObject({ activities: Activities }),
    async run({ activities }, { store }) {
      const resumed = await store.transaction((tx) => endPauses(tx, activities.length > 0 ? activities : OUTWARD));
      return { resumed, paused: await listPauses(store.db) };
    },
  }),

  backup: saveOperation({ gzipped: true }),
  export: saveOperation({ gzipped: false }),
  restore,
  migrate,
};
