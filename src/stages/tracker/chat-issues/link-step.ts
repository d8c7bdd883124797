import { sql } from "kysely";
import type { OutboxIntent, OutboxItem } from "../../../core/records/outbox.ts";
import { autoApprover, isSwitchedOff } from "../../../domain/outward/door.ts";
import { loadStatusWording } from "../../../domain/outward/status-wording.ts";
import type { Project } from "../../../domain/project.ts";
import type { Step } from "../../../domain/step.ts";
import { enqueue } from "../../../store/outbox.ts";
import { getSignal } from "../../../store/signals/read.ts";

/** Tells the thread where its problem is tracked, once a collection has shown that anyone can read the issue. */
export const linkIssueStep: Step = {
  name: "link-issue",
  role: "notifier",
  permission: "reply",
  survey: async (project, outbox_id) =>
    (await listUnlinked(project, outbox_id)).map(({ outbox_id: subject, url }) => ({
      subject,
      action: `draft a link to ${url} for the thread that it came from`,
    })),
  async run(context, outbox_id) {
    const { store, config } = context;
    const [unlinked] = await listUnlinked(context, outbox_id);
    if (!unlinked) return "";
    const { signal_id, idempotency_key, cluster_id, url } = unlinked;
    const { language } = await getSignal(store.db, signal_id);
    const link: OutboxIntent = {
      kind: "link",
      idempotency_key: `${idempotency_key}-link`,
      task_id: null,
      signal_id,
      body: (await loadStatusWording(context))(language, { name: "tracked_in", value: url ?? "" }),
      asserts: [{ fact: "in_problem", cluster_id }],
      approved_by: autoApprover(config, "reply"),
    };
    await store.transaction((tx) => enqueue(tx, cluster_id, [link], store.now()));
    return `drafted a link to ${url}`;
  },
};

type Unlinked = Pick<OutboxItem, "outbox_id" | "signal_id" | "idempotency_key" | "cluster_id"> & { url: string | null };

async function listUnlinked({ store: { db }, config }: Project, only?: string): Promise<Unlinked[]> {
  if (isSwitchedOff(config, "track") || isSwitchedOff(config, "reply")) return [];
  return db
    .selectFrom("tracker_issues as issue")
    .crossJoin("outbox")
    .crossJoin("signals")
    .crossJoin("clusters")
    .where("issue.opened_for", "is not", null)
    .whereRef("outbox.outbox_id", "=", "issue.opened_for")
    .where(
      sql<boolean>`not exists (select 1 from outbox link where link.idempotency_key = outbox.idempotency_key || '-link')`,
    )
    .whereRef("signals.source", "=", "issue.source")
    .whereRef("signals.source_scope", "=", "issue.source_scope")
    .where(sql<boolean>`signals.source_id = cast(issue.number as text) and clusters.status <> 'closed'`)
    .whereRef("clusters.cluster_id", "=", "signals.cluster_id")
    .where("signals.visibility", "=", "public")
    .where("clusters.audience", "=", "public")
    .$if(only !== undefined, (query) => query.where("outbox.outbox_id", "=", only ?? ""))
    .select(["outbox.outbox_id", "outbox.signal_id", "idempotency_key", "clusters.cluster_id", "source_url as url"])
    .orderBy("outbox.created_at")
    .execute();
}
