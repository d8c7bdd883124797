import { expect, test } from "vitest";
import type { Attempt, WorkerReport } from "../../src/core/records/task.ts";
import { writeCommitMessage } from "../../src/stages/work/commit-message.ts";
import { getTask } from "../../src/store/tasks.ts";
import { acceptedTask, FIX, REPORT } from "../support/loop.ts";
import { commit, folder, git } from "../support/repository.ts";
import { attempt } from "./review-stage.ts";

const HOLE = { ...REPORT, body: "Bug: I found a security vulnerability, an XSS in the link of a title." };
const NAMED = { ...REPORT, body: `${REPORT.body} We are Quillfeather Ltd.` };
const ISSUE = { ...NAMED, source: "github", source_scope: "acme/slugs" };
/** It is never contacted. */
const SITE = { kind: "github", repo: "acme/slugs", api_url: "http://127.0.0.1:9" };
const KEPT_PRIVATE = { forge: SITE, sources: [{ ...SITE, visibility: "private" }] };
const GOAL = "No link has a space";

test.each([
  ["the worker's subject", {}, { subject: "Dash every space" }, "Dash every space"],
  ["no live mention by an agent", {}, { subject: "Dash spaces for @ada" }, "Dash spaces for @\u200bada"],
  ["a goal that a person gave", { triage: { goal: "Mend long links" } }, {}, "Mend long links"],
  ["no quotation of a private report", {}, { hypothesis: REPORT.body }, GOAL],
  ["no name from one", { reports: [NAMED] }, { hypothesis: "Quillfeather's titles are long" }, GOAL],
  [
    "none from an issue that the project calls private",
    { reports: [ISSUE], config: KEPT_PRIVATE },
    { summary: "Help Quillfeather" },
    GOAL,
  ],
  ["no words about security", {}, { summary: "Prevent XSS in links" }, GOAL],
  ["only the file of a security problem", { reports: [HOLE] }, {}, "Update slug.js"],
])("a commit has %s", async (_, options, said, subject) => {
  const { dir, task_id, session } = await acceptedTask(options);
  const project = await session().project();
  const base = git(dir, "rev-parse", "HEAD");
  const report = attempt(1, said).answer as WorkerReport;
  const message = await writeCommitMessage(
    project,
    await getTask(project.store.db, task_id),
    { base, worker: "agent:worker" } as Attempt,
    { git: project.git, tree: base, report, files: Object.keys(FIX) },
  );
  expect(message).toBe(`${subject}\n\nHearsay-Task: ${task_id}`);
});

test("a person's own message is kept, but closes no issue", async () => {
  const { dir, task_id, call, run, merge } = await acceptedTask({ worker: null });
  const { workspace } = await call("task claim", { task_id, dir: folder() });
  git(workspace, "config", "user.name", "Ada");
  git(workspace, "config", "user.email", "ada@example.test");
  const signOff = "Signed-off-by: Ada <ada@example.test>";
  commit(workspace, FIX, `Dash every space (fixes #4)\n\nThis closes #5 too.\n\n${signOff}`);
  commit(workspace, { "README.md": "Links\n" }, "wip");
  await call("task submit", { task_id });
  await run();
  await merge();
  expect(git(dir, "log", "-1", "--format=%B", "main")).toBe(
    `Dash every space\n\nThis closes the issue too.\n\n${signOff}\nHearsay-Task: ${task_id}`,
  );
});
