import type { RawRecord, RecordEntry, TableExport } from "../entry.ts";
import { appStoreFeed, appStoreResource, appStoreRow, appStoreScraped } from "./app-store.ts";
import { type ChatRecord, readChatMessage } from "./chat-message.ts";
import { discordMessage, discordRow } from "./discord.ts";
import { discoursePost, discourseTopic } from "./discourse.ts";
import { githubComment, githubError, githubIssue } from "./github.ts";
import { gitlabIssue, gitlabNotes, gitlabRow } from "./gitlab.ts";
import { googlePlayRow } from "./google-play.ts";
import { jiraRow } from "./jira.ts";
import { plainRow } from "./plain-row.ts";
import type { ItemResult, Shape, ShapeContext, TableShape } from "./shape.ts";
import { signalRecord } from "./signal-record.ts";
import { slackMessage } from "./slack.ts";
import { telegramMessage } from "./telegram.ts";

/** The first that matches reads the record, so the most particular come first. */
const SHAPES: readonly Shape[] = [
  signalRecord,
  discordMessage,
  discourseTopic,
  discoursePost,
  slackMessage,
  gitlabIssue,
  gitlabNotes,
  appStoreResource,
  appStoreFeed,
  appStoreScraped,
  telegramMessage,
  githubComment,
  githubIssue,
  githubError,
  plainRow,
];

const TABLE_SHAPES: Readonly<Record<TableExport, TableShape>> = {
  discord: discordRow,
  jira: jiraRow,
  "google-play": googlePlayRow,
  gitlab: gitlabRow,
  "app-store": appStoreRow,
};

export function isFeedback(record: RawRecord): boolean {
  return SHAPES.some((shape) => shape.matches(record));
}

/** The export that has these column names, as `normalizeKey` spells them. */
export function findTableExport(keys: string[]): TableExport | undefined {
  return (Object.keys(TABLE_SHAPES) as TableExport[]).find((name) => TABLE_SHAPES[name].matches(keys));
}

/** A wholly empty record gives nothing. One of no known shape is a plain row that lacks its text. */
export function readRecord({ record, outer, table, chat }: RecordEntry, context: ShapeContext): ItemResult[] {
  if (chat) return [readChatMessage(record as ChatRecord, context)];
  if (Object.values(record).every((value) => value === null || (typeof value === "string" && !value.trim()))) return [];
  const shape = table ? TABLE_SHAPES[table] : SHAPES.find(({ matches }) => matches(record));
  return (shape ?? plainRow).read(record, context, outer);
}
