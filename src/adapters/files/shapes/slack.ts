import { slackToText } from "../../markup/slack.ts";
import { isRecord, type RawRecord, recordsIn } from "../entry.ts";
import { type Shape, unlessEmpty } from "./shape.ts";
import { dateOf, textOf, wordOf } from "./values.ts";

/** The other subtypes are Slack's notices of joins, renames, edits and deletions. */
const WRITTEN = new Set(["", "bot_message", "file_share", "me_message", "thread_broadcast", "reply_broadcast"]);

/** A message in one of an export's daily files. Only the ZIP around it knows its conversation. */
export const slackMessage: Shape = {
  matches: (record) => record.type === "message" && typeof record.ts === "string",

  read(record, context, outer) {
    if (!WRITTEN.has(textOf(record.subtype))) return [{ skipped: "a notice from Slack" }];
    const conversation = isRecord(outer?.conversation) ? outer.conversation : {};
    return [
      unlessEmpty({
        source: "slack",
        source_scope: wordOf(conversation.id) ?? context.scope,
        source_id: wordOf(record.ts),
        thread: wordOf(record.thread_ts ?? record.ts),
        created_at: dateOf(record.ts, "ts", context),
        source_updated_at: isRecord(record.edited) ? dateOf(record.edited.ts, "edited.ts", context) : undefined,
        title: "",
        body: slackToText(textOf(record.text) || attachedText(record)).trim(),
        author: wordOf(record.user ?? record.bot_id),
        author_role: record.bot_id || record.user === "USLACKBOT" ? "bot" : undefined,
        visibility: conversation.is_private === true ? "private" : undefined,
        // A file's other links carry the export's download token.
        evidence: recordsIn(record.files).flatMap(({ permalink, name }) => wordOf(permalink ?? name) ?? []),
      }),
    ];
  },
};

function attachedText(message: RawRecord): string {
  return textOf(recordsIn(message.attachments).map(({ text, fallback }) => text ?? fallback));
}
