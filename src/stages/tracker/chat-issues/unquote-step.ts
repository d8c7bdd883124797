import { sql } from "kysely";
import { codeOf } from "../../../core/errors.ts";
import { ERASED } from "../../../core/records/signal.ts";
import type { IssueKey } from "../../../core/records/tracked-issue.ts";
import { isSwitchedOff, waitAtDoor } from "../../../domain/outward/door.ts";
import { loadStatusWording } from "../../../domain/outward/status-wording.ts";
import { openTracker } from "../../../domain/outward/tracker.ts";
import type { Project } from "../../../domain/project.ts";
import type { Step } from "../../../domain/step.ts";
import { rowsWhere } from "../../../store/rows.ts";
import { isSecuritySql } from "../../../store/security.ts";
import { overwriteSignal } from "../../../store/signals/erase-quotes.ts";
import { updateTrackedIssue } from "../../../store/tracker-issues.ts";
import { fullName } from "../naming.ts";

/** Takes a report out of the issue that Hearsay opened for it, once the report is erased or may no longer be shown. */
export const unquoteIssueStep: Step = {
  name: "unquote-issue",
  role: "notifier",
  permission: "reply",
  async survey(project, outbox_id) {
    const issues = await listOutdated(project, outbox_id);
    const wait = issues.length > 0 ? await waitAtDoor(project, "track") : undefined;
    return issues.map((issue) => ({
      subject: issue.outbox_id,
      ...(wait ?? { action: `take the quoted report out of ${fullName(issue)}` }),
    }));
  },
  async run(context, outbox_id) {
    const { store } = context;
    const [issue] = await listOutdated(context, outbox_id);
    if (!issue) return "";
    const { source, source_scope, number, language } = issue;
    const word = await loadStatusWording(context);
    const [title, body] = [word(language, { name: "unquoted_title" }), word(language, { name: "unquoted" })];
    try {
      await openTracker(context, { source, scope: source_scope })?.editIssue(number, issue.key, { title, body });
    } catch (error) {
      if (codeOf(error) !== "issue_gone") throw error;
    }
    await store.transaction(async (tx) => {
      await updateTrackedIssue(tx, issue, { unquoted_at: store.now() });
      // The issue was collected with the quotation, which the next collection would keep as a revision.
      const collected = rowsWhere(tx, "signals", { source, source_scope, source_id: String(number) });
      const signal = await collected.where("content_hash", "<>", ERASED).selectAll().executeTakeFirst();
      if (signal) await overwriteSignal(tx, signal, title, body);
    });
    await store.dropOldCopies();
    return `took the quoted report out of ${fullName(issue)}`;
  },
};

type Outdated = IssueKey & { outbox_id: string; key: string; language: string };

async function listOutdated({ store: { db }, config }: Project, opened_for?: string): Promise<Outdated[]> {
  if (isSwitchedOff(config, "track")) return [];
  return db
    .selectFrom("tracker_issues as issue")
    .crossJoin("outbox")
    .crossJoin("signals")
    .where("issue.opened_for", "is not", null)
    .where("issue.unquoted_at", "is", null)
    .whereRef("outbox.outbox_id", "=", "issue.opened_for")
    .whereRef("signals.signal_id", "=", "outbox.signal_id")
    .where(
      sql<boolean>`(signals.content_hash = ${ERASED} or signals.visibility <> 'public' or exists (select 1 from clusters c
        where c.cluster_id = signals.cluster_id and ${sql.raw(isSecuritySql("c"))}))`,
    )
    .$if(opened_for !== undefined, (query) => query.where("issue.opened_for", "=", opened_for ?? ""))
    .select(["issue.source", "issue.source_scope", "issue.number", "outbox_id", "idempotency_key as key", "language"])
    .orderBy("outbox.created_at")
    .execute();
}
