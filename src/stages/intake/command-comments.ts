import { FORGE_KINDS } from "../../core/config/sources/index.ts";
import type { FeedbackItem } from "../../core/ports/feedback.ts";
import { isSwitchedOff } from "../../domain/outward/door.ts";
import type { Project } from "../../domain/project.ts";
import { commandText } from "../../domain/reports/command-line.ts";
import { rowsWhere } from "../../store/rows.ts";

/**
 * The comments on issues that are addressed to Hearsay, and so are no feedback, whoever wrote them. A stored comment
 * that is edited to look like one is not among them, or its earlier text would stay.
 */
export async function listCommandComments({ config, store }: Project, items: FeedbackItem[]): Promise<FeedbackItem[]> {
  if (isSwitchedOff(config, "track")) return [];
  const commands: FeedbackItem[] = [];
  for (const item of items) {
    const { source, source_scope, source_id, body } = item;
    const isComment = FORGE_KINDS.some((kind) => kind === source) && source_id?.startsWith("comment-");
    if (!isComment || commandText(body) === undefined) continue;
    const stored = rowsWhere(store.db, "signals", { source, source_scope, source_id }).select("signal_id");
    if (!(await stored.executeTakeFirst())) commands.push(item);
  }
  return commands;
}
