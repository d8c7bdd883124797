import { expect, test } from "vitest";
import { acceptedTask, FIX, REPORT } from "../support/loop.ts";
import { commit, folder, git } from "../support/repository.ts";
import { attempt } from "./review-stage.ts";

const HOLE = { ...REPORT, body: "Bug: I found a security vulnerability, an XSS in the link of a title." };
const NAMED = { ...REPORT, body: `${REPORT.body} We are Quillfeather Ltd.` };
const GOAL = "No link has a space";

test.each([
  ["the worker's subject", {}, { subject: "Dash every space" }, "Dash every space"],
  ["a goal that a person gave", { triage: { goal: "Mend long links" } }, {}, "Mend long links"],
  ["no quotation of a private report", {}, { hypothesis: REPORT.body }, GOAL],
  ["no name from one", { reports: [NAMED] }, { hypothesis: "Quillfeather's titles are long" }, GOAL],
  ["no words about security", {}, { summary: "Prevent XSS in links" }, GOAL],
  ["only the file of a security problem", { reports: [HOLE] }, {}, "Update slug.js"],
])("a commit has %s", async (_, options, said, subject) => {
  const autonomy = { work: "auto", merge: "auto" };
  const { dir, run } = await acceptedTask({ worker: [attempt(1, said)], config: { autonomy }, ...options });
  await run();
  expect(git(dir, "log", "-1", "--format=%s", "main")).toBe(subject);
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
