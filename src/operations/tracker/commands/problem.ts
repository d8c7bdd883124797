import type { Cluster } from "../../../core/records/cluster.ts";
import type { Project } from "../../../domain/project.ts";
import { Refusal, UnknownIssue } from "../../../stages/tracker/commands/refusal.ts";
import type { Subject } from "../../../stages/tracker/commands/subject.ts";
import { getCluster } from "../../../store/clusters.ts";
import type { PerformAs } from "../perform.ts";
import type { Call } from "./command.ts";

export function requireIssue({ comment }: Call): void {
  if (comment.isOnPull) throw new Refusal("That is decided on the issue, not on a pull request.");
}

/** The issue's problem. Someone who decides on an issue overrules the screening that took it for noise. */
export async function takeUp(
  { project, perform }: { project: Project; perform: PerformAs },
  { report, problem }: Subject,
): Promise<Cluster> {
  if (report && !problem) {
    const { cluster_id } = await perform("signal label", { signal_id: report.signal_id, relevance: "relevant" });
    if (cluster_id) return getCluster(project.store.db, cluster_id);
  }
  if (!problem)
    throw new UnknownIssue("Hearsay has no record of this issue. It may be older than what Hearsay is set to read.");
  return problem;
}
