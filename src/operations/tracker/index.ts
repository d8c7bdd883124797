import { z } from "zod";
import { isSwitchedOff, switchedOffError } from "../../domain/outward/door.ts";
import { draftIssue } from "../../stages/tracker/chat-issues/draft.ts";
import { backfill, previewUpdates } from "../../stages/tracker/history.ts";
import { Flag, projectOperation, Text, Texts } from "../operation.ts";
import { viewOutboxItem } from "../outbox/index.ts";

export const trackerOperations = {
  "tracker preview": projectOperation({
    permission: "check",
    remote: { clearance: "private" },
    input: z.strictObject({ cluster_ids: Texts }),
    run: ({ cluster_ids }, project) => previewUpdates(project, cluster_ids),
  }),
  "tracker backfill": projectOperation({
    permission: "reply",
    remote: { clearance: "private" },
    input: z
      .strictObject({ cluster_ids: Texts, all: Flag })
      .refine(({ cluster_ids, all }) => cluster_ids.length > 0 !== all, "name the problems, or pass `all`"),
    async run({ cluster_ids }, project) {
      if (isSwitchedOff(project.config, "track")) throw switchedOffError("track");
      return backfill(project, cluster_ids);
    },
  }),
  "tracker open": projectOperation({
    permission: "reply",
    remote: { subjects: { cluster_id: "problem" } },
    input: z.strictObject({ cluster_id: Text }),
    run: async ({ cluster_id }, project) => viewOutboxItem(project, await draftIssue(project, cluster_id)),
  }),
};
