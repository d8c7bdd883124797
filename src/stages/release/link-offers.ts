import { FORGE_KINDS } from "../../core/config/sources/index.ts";
import { notFound } from "../../core/errors.ts";
import type { State } from "../../core/lifecycle.ts";
import { groupBy } from "../../core/lists.ts";
import { contributionScope } from "../../core/records/contribution.ts";
import { shortCommit } from "../../core/text.ts";
import { earlierBy } from "../../core/time/period.ts";
import type { Project } from "../../domain/project.ts";
import type { Waiting } from "../../domain/step.ts";
import { rowsWhere } from "../../store/rows.ts";
import type { Closing, Db } from "../../store/schema.ts";
import { isLinkable } from "./link.ts";

const OFFER_MS = 30 * 24 * 60 * 60 * 1000;

export type Offer = Closing & { cluster_id: string; status: State };

/**
 * For each problem without a fix on record, the latest merged change that closes one of its issues, or else the latest
 * that refers to one. With `pull`, the problems that this pull request may fix, whatever else was merged for them.
 */
export async function listLinkOffers(project: Project, cluster_id?: string, pull?: number): Promise<Offer[]> {
  const changes = (await listLinkableChanges(project, cluster_id)).filter(
    (change) => pull === undefined || change.pull === pull,
  );
  const offers: Offer[] = [];
  for (const rivals of groupBy(changes, (change) => change.cluster_id).values())
    offers.push(...(rivals.length > 1 ? await closersFirst(project, rivals) : rivals).slice(0, 1));
  return offers;
}

/** Every merged change that names an issue whose problem has no fix on record, the latest first. */
export async function listLinkableChanges({ store }: Project, cluster_id?: string): Promise<Offer[]> {
  const changes: Offer[] = [];
  for (const change of await unlinkedClosings(store.db, earlierBy(store.now(), OFFER_MS), cluster_id))
    if (await isLinkable(store.db, change)) changes.push(change);
  return changes;
}

/** Only a followed pull request is noticed for "Refs #12". It counts as closing what it did when last seen open. */
async function closersFirst({ config, store }: Project, changes: Offer[]): Promise<Offer[]> {
  const followed = contributionScope(config);
  const numbers = changes.flatMap(({ pull }) => pull ?? []);
  if (!followed || numbers.length === 0) return changes;
  const pulls = await rowsWhere(store.db, "contributions", followed)
    .select(["number", "closes"])
    .where("number", "in", numbers)
    .execute();
  const onlyRefers = ({ pull, scope, issue }: Offer): boolean =>
    pulls.some(({ number, closes }) => number === pull && !closes.includes(`${scope}#${issue}`));
  return changes.toSorted((a, b) => Number(onlyRefers(a)) - Number(onlyRefers(b)));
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
