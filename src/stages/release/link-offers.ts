import { FORGE_KINDS } from "../../core/config/sources/index.ts";
import { notFound } from "../../core/errors.ts";
import type { State } from "../../core/lifecycle.ts";
import { shortCommit } from "../../core/text.ts";
import { earlierBy } from "../../core/time/period.ts";
import type { Project } from "../../domain/project.ts";
import type { Waiting } from "../../domain/step.ts";
import type { Closing, Db } from "../../store/schema.ts";
import { isLinkable } from "./link.ts";

const OFFER_MS = 30 * 24 * 60 * 60 * 1000;

export type Offer = Closing & { cluster_id: string; status: State };

/** For each problem without a fix on record, the latest merged change that says it closes one of its issues. */
export async function listLinkOffers({ store }: Project, cluster_id?: string): Promise<Offer[]> {
  const { db } = store;
  const since = earlierBy(store.now(), OFFER_MS);
  const offers = new Map<string, Offer>();
  for (const offer of await unlinkedClosings(db, since, cluster_id)) {
    if (!offers.has(offer.cluster_id) && (await isLinkable(db, offer))) offers.set(offer.cluster_id, offer);
  }
  return [...offers.values()];
}

function unlinkedClosings(db: Db, since: string, cluster_id?: string): Promise<Offer[]> {
  let query = db
    .selectFrom("closings")
    // A cross join keeps SQLite from walking the signals, which are far more.
    .crossJoin("signals")
    .innerJoin("clusters", "clusters.cluster_id", "signals.cluster_id")
    .selectAll("closings")
    .select(["clusters.cluster_id", "clusters.status"])
    .where("closings.noticed_at", ">", since)
    .where("signals.source", "in", FORGE_KINDS)
    .whereRef("signals.source_scope", "=", "closings.scope")
    .whereRef("signals.source_id", "=", "closings.issue")
    .where("signals.historical", "=", false)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom("tasks")
            .select("tasks.task_id")
            .whereRef("tasks.cluster_id", "=", "clusters.cluster_id")
            .whereRef("tasks.landed", "=", "closings.landed"),
        ),
      ),
    );
  if (cluster_id !== undefined) query = query.where("clusters.cluster_id", "=", cluster_id);
  return query.orderBy("closings.noticed_at", "desc").orderBy("closings.landed").execute();
}

export function asWaiting({ cluster_id, landed, pull, scope, issue }: Offer): Waiting {
  const name = pull === null ? shortCommit(landed) : `pull request ${pull}`;
  return {
    subject: cluster_id,
    kind: "follow_up",
    on: "an owner",
    why: `${name} is merged, and may be the fix of ${scope}#${issue}`,
    operation: "task link",
    input: { cluster_id, ...(pull === null ? { commit: landed.slice(0, 12) } : { pull }) },
  };
}

/** The commits with which a noticed pull request was merged. */
export async function revisionOfPull({ store }: Project, pull: number): Promise<string> {
  const closing = await store.db
    .selectFrom("closings")
    .select(["base", "landed"])
    .where("pull", "=", pull)
    .orderBy("noticed_at", "desc")
    .executeTakeFirst();
  if (!closing) {
    throw notFound(
      "unknown_pull",
      `Hearsay has noticed no merged pull request ${pull} that closes an issue.`,
      "Run `hearsay run --once` to look for it, or name its commit with `commit`.",
      { field: "pull" },
    );
  }
  return closing.base ? `${closing.base}..${closing.landed}` : closing.landed;
}
