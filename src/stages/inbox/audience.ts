import { sql } from "kysely";
import type { State } from "../../core/lifecycle.ts";
import type { Cluster } from "../../core/records/cluster.ts";
import { mayReach, Visibility } from "../../core/records/signal.ts";
import { deriveFacts, type Facts } from "../../domain/problems/facts.ts";
import { explainRank } from "../../domain/problems/rank.ts";
import { collectRankInputs, sampleSignals } from "../../domain/problems/rank-inputs.ts";
import { isSecuritySql } from "../../store/security.ts";
import { IS_REPORT, selectSignals } from "../../store/signals/read.ts";
import type { Store } from "../../store/store.ts";
import { allOf, type SqlCondition } from "./conditions.ts";
import { someSignal } from "./filter.ts";

export type VisibleProblem = Facts & { cluster_id: string; status: State; why: string };

/** Reads problems from only those signals that an audience may see. */
export class AudienceView {
  readonly store: Store;
  readonly audience: Visibility;

  constructor(store: Store, audience: Visibility) {
    this.store = store;
    this.audience = audience;
  }

  /** A condition on a row of `signals`. */
  get signalIsVisible(): SqlCondition {
    const cleared = Visibility.options.filter((visibility) => mayReach(visibility, this.audience));
    return sql`signals.visibility in (${sql.join(cleared)})`;
  }

  get reportIsVisible(): SqlCondition {
    return allOf([this.signalIsVisible, IS_REPORT]);
  }

  /** A condition on a row of `clusters`: the audience may see one of its reports, and it is not a security problem. */
  get problemIsVisible(): SqlCondition {
    const isSafe: SqlCondition = sql.raw(`not ${isSecuritySql("clusters")}`);
    return allOf([...(this.audience === "private" ? [] : [isSafe]), someSignal(this.reportIsVisible)]);
  }

  /** Titles, counts and reasons are derived again, since the stored ones draw on every signal. */
  async describe(clusters: Array<Pick<Cluster, "cluster_id" | "status">>): Promise<VisibleProblem[]> {
    const problems: VisibleProblem[] = [];
    for (const { cluster_id, status } of clusters) {
      const seen = await selectSignals(this.store.db)
        .where("cluster_id", "=", cluster_id)
        .where(this.signalIsVisible)
        .execute();
      if (seen.length === 0) continue;
      problems.push({
        cluster_id,
        status,
        ...deriveFacts(seen),
        why: explainRank(collectRankInputs(seen, sampleSignals(seen)), this.store.now()),
      });
    }
    return problems;
  }
}
