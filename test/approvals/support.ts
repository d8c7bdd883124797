import type { Proposal } from "../../src/core/cases/candidate.ts";
import { enqueue } from "../../src/store/outbox.ts";
import { caseFile } from "../support/cases.ts";
import type { TestProject } from "../support/project.ts";

export const ANSWERS = { real: "Asked for", new: "A total", decidable: "Stable text", priority: "P1" } as const;

/** A case whose golden file no longer matches what its probe prints. */
export const STALE_GOLDEN = {
  ...caseFile("report", {
    scenario: "The report is printed",
    expects: [{ target: "text", probe: { run: "cat report.txt" }, assert: { golden: "report.txt" } }],
  }),
  "hearsay/baselines/report.txt": "name\nsum 1\n",
  "report.txt": "name\ntotal <b>2</b>\n",
};

export function candidate(id: string, scenario: string): Proposal {
  const expects = [{ target: "output", probe: { run: "echo done" }, assert: { equals: "done" } }];
  const draft_case = { id, trigger: { run: "true" }, expects };
  return {
    key: id,
    origin: "feedback",
    entrypoint: "cli",
    scenario,
    why: "Reported",
    score: 1,
    priority: "P2",
    draft_case,
  };
}

/** Drafts a question with each text, to the project's first reporter. */
export async function draftQuestions({ session, call }: TestProject, ...bodies: string[]) {
  const { store } = await session().project();
  const [{ signal_id, cluster_id }] = await call("signal list", {});
  const common = { kind: "question", task_id: null, signal_id, approved_by: null } as const;
  const intents = bodies.map((body, place) => ({ ...common, body, idempotency_key: `key-${place}` }));
  await enqueue(store.db, String(cluster_id), intents, store.now());
  return { db: store.db, ids: (await call("outbox list", {})).map(({ outbox_id }) => outbox_id) };
}
