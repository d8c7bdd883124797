import { z } from "zod";
import { Contract } from "../../core/records/task.ts";
import { fetchTarget } from "../../domain/outward/forge.ts";
import { linkFix } from "../../engine/link-fixes.ts";
import { revisionOfPull } from "../../stages/release/link-offers.ts";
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
    await fetchTarget(project);
    const revision = commit ?? (await revisionOfPull(project, pull));
    return viewTask(project, await linkFix(project, actor, { cluster_id, revision, kind }));
  },
});
