import type { TestContext } from "vitest";
import { FIX, FIXED, type LoopOptions, type Turn } from "../support/loop.ts";
import { openReviewScene } from "../tracker/review-scene.ts";
import type { FORGES } from "../tracker/scene.ts";

/** The worker's turn for one attempt. Each writes another patch. */
export const attempt = (number: number, said: object = {}): Turn => ({
  write: { ...FIX, "src/slug.js": `${FIXED}// attempt ${number}\n` },
  answer: { outcome: "done", hypothesis: "Only one space was replaced.", summary: "Replaced every space.", ...said },
});

interface Options extends LoopOptions {
  autonomy?: object;
  forge?: object;
  isPrivate?: true;
  report?: { title: string; body: string };
}

/** A reported issue, accepted and run once, in a project whose pull requests are the review. */
export async function underReview(
  context: TestContext,
  kind: (typeof FORGES)[number],
  { autonomy, isPrivate, report, ...options }: Options = {},
) {
  const scene = await openReviewScene(context, kind);
  if (isPrivate) Object.assign(scene.hub.settings, { private: true, visibility: "private" });
  const issue = await scene.openIssue(report);
  const project = await scene.startProject({
    worker: [1, 2, 3].map((number) => attempt(number)),
    reviewer: null,
    forge: { review: "forge" },
    config: { autonomy: { work: "auto", publish: "auto", merge: "auto", ...autonomy } },
    ...options,
  });
  await project.run();
  const [{ cluster_id }] = await project.call("cluster list", {});
  const decision = { decision: "accept", reason: "Breaks links", acceptance: ["No link has a space"] } as const;
  const { task_id } = await project.call("triage", { cluster_id, ...decision, ...options.triage });
  const task = () => project.call("task show", { task_id });
  /** Runs the engine, and gives the task as it then is. */
  async function run() {
    const failed = (await project.run()).steps.filter(({ result }) => result !== "done");
    if (failed.length > 0) throw new Error(JSON.stringify(failed));
    return task();
  }
  const first = await run();
  return { ...scene, ...project, issue, task_id, task, run, first, number: first.pull_request?.number };
}
