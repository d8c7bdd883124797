import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BUGGY, FIXED } from "../support/loop.ts";
import { commit, git } from "../support/repository.ts";
import type { Scene } from "./scene.ts";

/** What people do to the repository and the problems while Hearsay is at work. */
export const UPHEAVALS = [
  "delete the tag",
  "move the tag forward",
  "move the tag to before the fix",
  "move the tag to a commit without the fix",
  "reset main",
  "revert the fix",
  "merge in another problem",
  "merge in another problem, and undo it",
  "split off a reporter",
  "check out a stranger's branch",
] as const;
export type Upheaval = (typeof UPHEAVALS)[number];

const STEERED = ".git/steered";

export const wasSteered = ({ dir }: Scene) => existsSync(join(dir, STEERED));

/** Every setting is the stranger's, and each of its commands leaves a mark. */
function strangersConfig({ dir }: Scene) {
  const config = JSON.parse(readFileSync(join(dir, "hearsay.yaml"), "utf8"));
  const run = `touch ${join(dir, STEERED)}`;
  return JSON.stringify({
    ...config,
    project: { target: "stranger" },
    release: { tags: "stranger-*", install: run },
    agents: { worker: { kind: "command", run }, reviewer: { kind: "command", run } },
    sources: [{ kind: "command", name: "stranger", run }],
  });
}

/** Makes the change, and says whether there was anything to change. */
export async function upheave(scene: Scene, upheaval: Upheaval): Promise<boolean> {
  const { dir, base, call } = scene;
  const task = await scene.latestTask();
  if (upheaval === "check out a stranger's branch") {
    git(dir, "checkout", "--quiet", "-B", "stranger", "main");
    commit(dir, { "hearsay.yaml": strangersConfig(scene) });
    return true;
  }
  if (!task?.landed || task.ended_at) return false;
  const { cluster_id, release: tag } = task;

  if (upheaval.startsWith("merge in")) {
    const other = await scene.problemOf(scene.bystander);
    if (!other || other === cluster_id) return false;
    scene.clock.jump(1000);
    await call("cluster merge", { cluster_id, others: [other] });
    if (upheaval.endsWith("undo it")) await scene.undoWrongMerge();
    return true;
  }
  if (upheaval === "split off a reporter") {
    const [first, ...others] = await scene.reportersIn(cluster_id);
    if (others.length < 2) return false;
    await scene.undoWrongMerge();
    await call("cluster split", { cluster_id, signal_ids: [first.signal_id] });
    return true;
  }

  if (upheaval === "reset main" || upheaval === "revert the fix") {
    git(dir, "checkout", "--quiet", "main");
    if (git(dir, "show", "main:src/slug.js") !== FIXED.trim()) return false;
    if (upheaval === "revert the fix") git(dir, "revert", "--no-edit", "--mainline=1", task.landed);
    else git(dir, "reset", "--quiet", "--hard", base);
    // A release that still had the fix would be true to announce, and leave main without it for good.
    if (upheaval === "reset main") for (const each of scene.tags()) git(dir, "tag", "--delete", each);
    return true;
  }

  if (!tag || !scene.tags().includes(tag)) return false;
  if (upheaval === "delete the tag") git(dir, "tag", "--delete", tag);
  else if (upheaval === "move the tag to before the fix") git(dir, "tag", "--force", tag, base);
  else {
    git(dir, "checkout", "--quiet", "--detach", tag);
    git(dir, "tag", "--force", tag, commit(dir, upheaval.endsWith("forward") ? {} : { "src/slug.js": BUGGY }));
    git(dir, "checkout", "--quiet", "main");
  }
  return true;
}
