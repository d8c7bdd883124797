import { type SelectQueryBuilder, sql } from "kysely";
import type { State } from "../../core/lifecycle.ts";
import type { Cluster } from "../../core/records/cluster.ts";
import { mayReach, Visibility } from "../../core/records/signal.ts";
import { type Facts, factsOf } from "../../domain/problems/facts.ts";
import { whyOf } from "../../domain/problems/rank.ts";
import { sampleOf, weigh } from "../../domain/problems/rank-inputs.ts";
import type { Tables } from "../../store/schema.ts";
import { isSecuritySql } from "../../store/security.ts";
import { IS_REPORT, selectSignals } from "../../store/signals/read.ts";
import type { Store } from "../../store/store.ts";
import { allOf, type Test } from "./conditions.ts";
import { someSignal } from "./filter.ts";

export type ClusterQuery = SelectQueryBuilder<Tables, "clusters", Cluster>;
export type SeenProblem = Facts & { cluster_id: string; status: State; why: string };

/** Reads problems from only those signals that an audience may see. */
export class AudienceView {
  readonly store: Store;
  readonly audience: Visibility;

  constructor(store: Store, audience: Visibility) {
    this.store = store;
    this.audience = audience;
  }

  /** A condition on a row of `signals`. */
  get maySee(): Test {
    const cleared = Visibility.options.filter((visibility) => mayReach(visibility, this.audience));
    return sql`signals.visibility in (${sql.join(cleared)})`;
  }

  get isSeenReport(): Test {
    return allOf([this.maySee, IS_REPORT]);
  }

  /** A condition on a row of `clusters`: the audience may see one of its reports, and it is not a security problem. */
  get knowsProblem(): Test {
    const isSafe: Test = sql.raw(`not ${isSecuritySql("clusters")}`);
    return allOf([...(this.audience === "private" ? [] : [isSafe]), someSignal(this.isSeenReport)]);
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
