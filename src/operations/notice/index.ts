import { z } from "zod";
import { destinationName } from "../../core/config/notices.ts";
import { invalid, notFound } from "../../core/errors.ts";
import type { NoticeRecord } from "../../core/records/notice.ts";
import { listOf, oneLine } from "../../core/text.ts";
import { newDraft, trySending } from "../../engine/notices/send.ts";
import { listNotices } from "../../store/notices.ts";
import { Count, projectOperation, Text } from "../operation.ts";

export const noticeOperations = {
  "notice list": projectOperation({
    permission: "read",
    remote: false,
    input: z.strictObject({ limit: Count.optional() }),
    run: ({ limit }, { store }) => listNotices(store.db, limit),
  }),

  "notice test": projectOperation({
    permission: "reply",
    remote: false,
    input: z.strictObject({ destination: Text.optional() }),
    async run({ destination }, project): Promise<Array<NoticeRecord & { hint: string | null }>> {
      const { notices } = project.config;
      if (notices.length === 0) {
        const hint = "Add one to hearsay.yaml, such as `notices: [{ kind: slack, url_env: SLACK_WEBHOOK_URL }]`.";
        throw invalid("no_destination", "No destination for notices is configured.", hint);
      }
      const chosen = notices.filter((each) => [undefined, each.kind, destinationName(each)].includes(destination));
      if (chosen.length === 0) {
        const message = `No destination is called ${oneLine(destination ?? "", 80)}.`;
        throw notFound("unknown_destination", message, `Name ${listOf(notices.map(destinationName), "or")}.`);
      }
      const tries = chosen.map(async (each) => {
        const note = `Notices for ${destinationName(each)} arrive here. Its clearance is ${each.clearance}.`;
        const content = { summary: "this is a test", urgent: false, sections: [], note };
        const { record, failure } = await trySending(project, each, newDraft(project, "test"), content);
        return { ...record, hint: failure?.hint ?? null };
      });
      return Promise.all(tries);
    },
  }),
};
