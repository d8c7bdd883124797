import { type SelectQueryBuilder, sql } from "kysely";
import type { State } from "../../core/lifecycle.ts";
import type { Cluster } from "../../core/records/cluster.ts";
import { mayReach, Visibility } from "../../core/records/signal.ts";
import { type Facts, factsOf } from "../../domain/problems/facts.ts";
import { sampleOf, weigh } from "../../domain/problems/grounds.ts";
import { whyOf } from "../../domain/problems/rank.ts";
import type { Tables } from "../../store/schema.ts";
import { selectSignals } from "../../store/signals/read.ts";
import type { Store } from "../../store/store.ts";
import { someSignal } from "./filter.ts";
import { allOf, type Test } from "./text-match.ts";

export type ClusterQuery = SelectQueryBuilder<Tables, "clusters", Cluster>;
export type SeenProblem = Facts & { cluster_id: string; status: State; why: string };

/** The store as an audience may see it. */
export class AudienceView {
  readonly store: Store;
  readonly audience: Visibility;

  constructor(store: Store, audience: Visibility) {
    this.store = store;
    this.audience = audience;
  }

  /** A test of a row of `signals`. */
  get maySee(): Test {
    const cleared = Visibility.options.filter((visibility) => mayReach(visibility, this.audience));
    return sql`signals.visibility in (${sql.join(cleared)})`;
  }

  get isSeenReport(): Test {
    const isReport: Test = sql`signals.author_role = 'reporter' and signals.historical = 0
      and signals.relevance <> 'irrelevant'`;
    return allOf([this.maySee, isReport]);
  }

  /** A test of a row of `clusters`. Even a public report of a security problem would point readers at it. */
  get knowsProblem(): Test {
    const isSafe: Test = sql`coalesce(clusters.critical, '') <> 'security'`;
    return allOf([...(this.audience === "private" ? [] : [isSafe]), someSignal(this.isSeenReport)]);
  }

  async count(query: ClusterQuery): Promise<number> {
    const { total } = await query
      .clearSelect()
      .clearOrderBy()
      .select(({ fn }) => fn.countAll().as("total"))
      .executeTakeFirstOrThrow();
    return Number(total);
  }

  /** Titles, counts and reasons are derived again, since the stored ones draw on every signal. */
  async describe(clusters: Array<Pick<Cluster, "cluster_id" | "status">>): Promise<SeenProblem[]> {
    const problems: SeenProblem[] = [];
    for (const { cluster_id, status } of clusters) {
      const seen = await selectSignals(this.store.db).where("cluster_id", "=", cluster_id).where(this.maySee).execute();
      if (seen.length === 0) continue;
      problems.push({
        cluster_id,
        status,
        ...factsOf(seen),
        why: whyOf(weigh(seen, sampleOf(seen)), this.store.now()),
      });
    }
    return problems;
  }
}
