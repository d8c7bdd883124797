import { slackToText } from "../../markup/slack.ts";
import { type RawRecord, toRecord, toRecords } from "../entry.ts";
import { type Shape, skipIfEmpty } from "./shape.ts";
import { readDateField, toShortText, toText } from "./values.ts";

/** The other subtypes are Slack's notices of joins, renames, edits and deletions. */
const WRITTEN_SUBTYPE = /^(|bot_message|file_share|me_message|thread_broadcast|reply_broadcast)$/;

/** A message in one of an export's daily files. It does not name its conversation, so the ZIP's reader passes that. */
export const slackMessage: Shape = {
  matches: (record) => record.type === "message" && typeof record.ts === "string",

  read(record, context, outer) {
    if (!WRITTEN_SUBTYPE.test(toText(record.subtype))) return [{ skipped: "a notice from Slack" }];
    const conversation = toRecord(outer?.conversation);
    return [
      skipIfEmpty({
        source: "slack",
        source_scope: toShortText(conversation.id) ?? context.scope,
        source_id: toShortText(record.ts),
        thread: toShortText(record.thread_ts ?? record.ts),
        created_at: readDateField(record.ts, "ts", context),
        source_updated_at: readDateField(toRecord(record.edited).ts, "edited.ts", context),
        title: "",
        body: slackToText(toText(record.text) || attachedText(record)).trim(),
        author: toShortText(record.user ?? record.bot_id),
        author_role: record.bot_id || record.user === "USLACKBOT" ? "bot" : undefined,
        visibility: conversation.is_private === true ? "private" : undefined,
        // A file's other links carry the export's download token.
        evidence: toRecords(record.files).flatMap(({ permalink, name }) => toShortText(permalink ?? name) ?? []),
      }),
    ];
  },
};

function attachedText(message: RawRecord): string {
  return toText(toRecords(message.attachments).map(({ text, fallback }) => text ?? fallback));
}
