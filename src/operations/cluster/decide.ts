import { setImmediate as breathe } from "node:timers/promises";
import { z } from "zod";
import { BadInput, HearsayError, invalid } from "../../core/errors.ts";
import type { State } from "../../core/lifecycle.ts";
import { parseQuery } from "../../core/parse/query.ts";
import { CloseReason, type Cluster } from "../../core/records/cluster.ts";
import { Choice } from "../../core/records/decision.ts";
import type { Actor } from "../../core/roles.ts";
import { count } from "../../core/text.ts";
import type { Project } from "../../domain/project.ts";
import { type Closing, closeCluster } from "../../stages/grouping/close-and-reopen.ts";
import { selectClusters } from "../../stages/inbox/select.ts";
import { checkTellReporter, decide, requireAcceptance } from "../../stages/triage/decide.ts";
import { limitsOf, requireMayClose } from "../../stages/triage/limits.ts";
import { REVIEW_TRIGGER } from "../../stages/triage/request.ts";
import { getCluster } from "../../store/clusters.ts";
import { dryRunStore } from "../../store/dry-run.ts";
import type { Store } from "../../store/store.ts";
import { admitRecord, storeSeenBy } from "../clearance.ts";
import { Flag, ProblemTag, projectOperation, Text, Texts } from "../operation.ts";

const MOST_PROBLEMS = 1000;

const Request = z.strictObject({
  cluster_ids: z.array(Text).max(MOST_PROBLEMS).default([]),
  filter: Text.optional(),
  dry_run: Flag,
  decision: z.enum([...Choice.options, "close"]),
  reason: Text,
  seen: z.array(ProblemTag).max(MOST_PROBLEMS).default([]),
  as: CloseReason.optional(),
  acceptance: Texts,
  risk: Text.optional(),
  question: Text.optional(),
  tell_reporter: Text.optional(),
  owner: Text.optional(),
  ...REVIEW_TRIGGER,
});
type Request = z.output<typeof Request>;

interface Outcome {
  cluster_id: string;
  title: string | null;
  /** The status afterwards; in a dry run, what it would be. */
  status: State | null;
  task_id: string | null;
  /** What is put in the outbox for a reporter. */
  question: string | null;
  error: Pick<HearsayError, "code" | "message" | "hint" | "field"> | null;
}
type Action = (cluster_id: string) => Promise<Pick<Outcome, "status" | "task_id" | "question">>;

export const decideSeveral = projectOperation({
  permission: "decide",
  remote: { clearance: "public", subjects: { cluster_ids: "checked_in_run" } },
  input: Request,
  async run(request, project, actor) {
    const { dry_run, decision } = request;
    const act = actionOf(request, dry_run ? { ...project, store: dryRunStore(project.store) } : project, actor);
    const seen = await storeSeenBy(project.store, actor);
    const ids = await chosenIds(request, seen);
    const results = new Map<string, Outcome>();
    for (const id of ids) {
      // The store never yields by itself, and Ctrl-C has to be heard.
      await breathe();
      project.signal.throwIfAborted();
      let cluster: Cluster | undefined;
      try {
        cluster = await getCluster(seen.db, id);
        if (results.has(cluster.cluster_id)) continue;
        const admitted = await admitRecord(project.store, actor, "problem", cluster.cluster_id);
        const { status, task_id, question } = await act(admitted);
        results.set(admitted, { ...unchanged(id, cluster), status, task_id: dry_run ? null : task_id, question });
      } catch (error) {
        if (!(error instanceof HearsayError) || error.kind === "broken") throw error;
        const { code, message, hint, field } = error;
        results.set(cluster?.cluster_id ?? id, { ...unchanged(id, cluster), error: { code, message, hint, field } });
      }
    }
    const refused = [...results.values()].filter(({ error }) => error).length;
    return { dry_run, decision, decided: results.size - refused, refused, results: [...results.values()] };
  },
});

export async function closeWithinLimits(
  project: Project,
  actor: Actor,
  id: string,
  closing: Closing,
): Promise<Cluster> {
  requireMayClose(limitsOf(actor, project.config), await getCluster(project.store.db, id));
  return closeCluster(project, actor, id, closing);
}

function actionOf(request: Request, project: Project, actor: Actor): Action {
  const { cluster_ids: _ids, filter: _filter, dry_run: _dryRun, as, decision, ...grounds } = request;
  checkTellReporter(request);
  if (decision === "close") {
    if (!as) throw new BadInput("Closing takes `as`: answered, duplicate, obsolete or fixed_elsewhere.", "as");
    return async (id) => ({ ...(await closeWithinLimits(project, actor, id, { ...grounds, as })), question: null });
  }
  if (as) throw new BadInput("`as` goes only with `decision` close.", "as");
  requireAcceptance({ decision, acceptance: request.acceptance });
  const unstated = { reproduced: [], inference: [], alternative: [], gap: [], exclude: [] };
  return (cluster_id) => decide(project, actor, { ...unstated, platform: "any", ...grounds, decision, cluster_id });
}

async function chosenIds({ cluster_ids, filter }: Request, store: Store): Promise<string[]> {
  if (cluster_ids.length > 0 && !filter) return cluster_ids;
  if (cluster_ids.length > 0 || parseQuery(filter ?? "", store.now()).length === 0)
    throw new BadInput("Name the problems either by their ids or with `filter`.", "filter");
  const found = await selectClusters(store, "waiting", { query: filter, limit: MOST_PROBLEMS + 1 });
  if (found.length <= MOST_PROBLEMS) return found.map((cluster) => cluster.cluster_id);
  throw invalid(
    "too_many_problems",
    `The filter matches more than ${count(MOST_PROBLEMS, "problem")}, so nothing was decided.`,
    "Narrow it, for example with before: or kind:.",
    { field: "filter" },
  );
}

function unchanged(typed: string, cluster: Cluster | undefined): Outcome {
  const { cluster_id = typed, title = null, status = null, task_id = null } = cluster ?? {};
  return { cluster_id, title, status, task_id, question: null, error: null };
}
