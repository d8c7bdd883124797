import { z } from "zod";
import { statesFrom } from "../../core/lifecycle.ts";
import { Contract } from "../../core/records/task.ts";
import { shortCommit } from "../../core/text.ts";
import { fetchTarget } from "../../domain/outward/forge.ts";
import { openForLink, recordLink } from "../../stages/release/link.ts";
import { revisionOfPull } from "../../stages/release/link-offers.ts";
import { readMergedFix } from "../../stages/release/merged-fix.ts";
import { decide } from "../../stages/triage/decide.ts";
import { TriageRequest } from "../../stages/triage/request.ts";
import { getCluster } from "../../store/clusters.ts";
import { clearFailures } from "../../store/step-failures.ts";
import type { Transact } from "../../store/store.ts";
import { getTask } from "../../store/tasks.ts";
import { Count, projectOperation, Text } from "../operation.ts";
import { viewTask } from "./view.ts";

export const link = projectOperation({
  permission: "release",
  remote: { subjects: { cluster_id: "problem" } },
  input: z
    .strictObject({
      cluster_id: Text,
      commit: Text.optional(),
      pull: Count.max(2 ** 31 - 1).optional(),
      kind: Contract.shape.kind.optional(),
    })
    .refine(({ commit, pull }) => (commit === undefined) !== (pull === undefined), "give either `commit` or `pull`"),
  async run({ cluster_id, commit, pull = 0, kind }, project, actor) {
    const { store } = project;
    await fetchTarget(project);
    const fix = await readMergedFix(project, commit ?? (await revisionOfPull(project, pull)));
    const name = shortCommit(fix.head);
    const acceptance = TriageRequest.parse({
      cluster_id,
      kind,
      decision: "accept",
      reason: `${name} is already merged as its fix.`,
      acceptance: [`The problem is gone in a release that has ${name}`],
    });

    // One transaction, so that no agent ever sees the task as accepted and starts on it.
    const task_id = await store.transaction(async (tx) => {
      const cluster = await getCluster(tx, cluster_id);
      await openForLink(tx, { actor, store }, cluster, fix);
      const transaction: Transact = (work) => work(tx);
      if (!statesFrom("accepted", "review_pending").includes(cluster.status))
        await decide({ ...project, store: { ...store, transaction } }, actor, { ...acceptance, merged: fix.files });
      const task = await getTask(tx, cluster.cluster_id);
      await recordLink(tx, { actor, store }, task, fix);
      await clearFailures(tx, { subject: task.task_id });
      return task.task_id;
    });
    return viewTask(project, task_id);
  },
});
