import { groupPending } from "../../src/stages/grouping/group.ts";
import { moveCluster } from "../../src/store/moves.ts";
import { getSignal } from "../../src/store/signals/read.ts";
import { testProject } from "../support/project.ts";
import { classified, type Row } from "./signal.ts";

/** A project whose signals are stored directly, so that these tests do not depend on the classifier. */
export async function groupingProject() {
  const { call, session, dir, clock } = testProject();
  const project = await session().project();
  const { store } = project;

  const insert = (rows: Row[]) =>
    store.transaction(async (tx) => {
      for (const row of rows) await tx.insertInto("signals").values(classified(row)).execute();
    });

  async function add(...rows: Row[]) {
    await insert(rows);
    await groupPending(project);
  }

  async function edit(id: string, change: Partial<Row>) {
    await store.db
      .updateTable("signals")
      .set({ ...change, needs_grouping: true })
      .where("source_id", "=", id)
      .execute();
    await groupPending(project);
  }

  const signal = (id: string) => getSignal(store.db, `s-${id}`);
  const cluster = async (id: string) => call("cluster show", { cluster_id: String((await signal(id)).cluster_id) });

  /** The source ids in each cluster, such as `["1 2", "3"]`. */
  async function groups() {
    const clusters = await call("cluster list", {});
    return clusters.map(({ signal_ids }) => signal_ids.map((id) => id.slice(2)).join(" ")).sort();
  }

  async function openTask(id: string, owner = "owner@example.com") {
    const { cluster_id } = await cluster(id);
    const at = store.now();
    const ids = { cluster_id, decision_id: `d-${id}` };
    const decision = { decision: "accept", reason: "", assessment: {}, review_trigger: {}, owner, decided_by: owner };
    await store.transaction(async (tx) => {
      await moveCluster(tx, { cluster_id, to: "triaged", actor: owner, at, reason: "" });
      await tx
        .insertInto("decisions")
        .values({ ...ids, ...decision, decided_at: at })
        .execute();
      await tx
        .insertInto("tasks")
        .values({ ...ids, task_id: `t-${id}`, contract: {}, status: "triaged", created_at: at })
        .execute();
      await moveCluster(tx, { cluster_id, to: "accepted", actor: owner, at, reason: "" });
    });
  }

  return { dir, clock, session, project, store, call, insert, add, edit, signal, cluster, groups, openTask };
}

export const said = (source_id: string, verbatim_excerpt: string, rest: Partial<Row> = {}): Row => ({
  source_id,
  verbatim_excerpt,
  ...rest,
});

export const THEME = "Dark theme is gone after a restart";
export const EXPORT = "Exporting invoices gives an empty spreadsheet";
export const SOUND = "Notification sound plays twice on bluetooth headphones";
