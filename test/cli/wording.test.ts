import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inProcess } from "../mcp/support.ts";
import { cli } from "../support/cli.ts";
import { testProject } from "../support/project.ts";
import { git } from "../support/repository.ts";
import { serveProject } from "../support/server.ts";

test.for([
  ["problem", "cluster"],
  ["report", "signal"],
] as const)("%s is another name for %s, and the help says so", async ([alias, noun]) => {
  const { dir, importRows } = testProject();
  await importRows([{ title: "Login fails", kind: "bug_candidate" }]);
  const listed = (await cli(dir, alias, "list", "--json")).json();
  expect(listed).toMatchObject([{ title: "Login fails" }]);
  expect(listed).toMatchObject((await cli(dir, noun, "list", "--json")).json().map(({ rank: _, ...rest }) => rest));
  expect((await cli(dir, "--help")).stdout).toContain(`${noun}|${alias}`);
  expect((await cli(dir, "help", alias)).stdout).toBe((await cli(dir, noun, "--help")).stdout);
});

test("the command line words the field at fault as a flag, and HTTP and MCP as a field", async () => {
  const { dir } = testProject({ sandbox: "none" });
  const served = await serveProject(dir);
  const owner = await served.token("owner");
  const overHttp = async (input: object) =>
    JSON.parse(await (await served.call(owner, "triage", { cluster_id: "c-1", reason: "Why", ...input })).text()).error;
  const typed = async (...flags: string[]) =>
    (await cli(dir, "triage", "c-1", "--reason", "Why", "--json", ...flags)).json().error;

  const missing = { code: "acceptance_missing", field: "acceptance" };
  expect(await typed("--decision", "accept")).toMatchObject({
    ...missing,
    hint: expect.stringContaining(': --acceptance "'),
  });
  expect(await overHttp({ decision: "accept" })).toMatchObject({
    ...missing,
    hint: expect.stringContaining(': `acceptance` "'),
  });

  const fault = "expected a date such as 2027-01-31";
  const wrong = { code: "invalid_input", field: "review_on" };
  expect(await typed("--decision", "defer", "--review-on", "soon")).toEqual({
    ...wrong,
    message: `--review-on: ${fault}`,
    hint: "See `hearsay triage --help`.",
  });
  expect(await overHttp({ decision: "defer", review_on: "soon" })).toEqual({
    ...wrong,
    message: `review_on: ${fault}`,
    hint: "/api/openapi.json describes every field.",
  });

  const agent = await inProcess(dir, "worker");
  expect(await agent.refusal("verify", {})).toEqual({
    code: "invalid_input",
    message: "pass one of `all`, `base` and `case`",
    hint: "See the input schema of verify.",
  });
  expect(await agent.refusal("task_show", {})).toMatchObject({ field: "task_id" });
  expect((await cli(dir, "verify")).stderr).toContain("pass one of --all, --base and --case");
});

test("an error that no field caused has no field, and its text is left alone", async () => {
  const { dir } = testProject();
  expect((await cli(dir, "cluster", "show", "`limit`", "--json")).json().error).toEqual({
    code: "not_found",
    message: "There is no problem `limit`.",
    hint: "`hearsay cluster list` shows the ids.",
  });
});

test("a file's name and a program's output are not reworded as flags", async () => {
  const { dir } = testProject({ sandbox: "none" });
  const message = async (...args: string[]) => (await cli(dir, ...args, "--json")).json().error.message;
  writeFileSync(join(dir, "source.csv"), "1,2\n3,4\n");
  expect(await message("import", "source.csv")).toBe("source.csv has no column of text");
  expect(await message("case", "init", "--run", "echo 'no column `id`'; exit 1")).toContain("no column `id`");
  expect(await message("task", "review", "t-1", "--verdict", "approve", "--risk", "")).toMatch(/^--risk\[0\]: /);
});

test("a problem that is refused among several names the flag too", async () => {
  const { dir, importRows } = testProject();
  await importRows([{ title: "Login fails", kind: "bug_candidate" }]);
  git(dir, "tag", "v1.0.0");
  const flags = ["--filter", "kind:bug", "--decision", "defer", "--reason", "Later", "--review-at-release", "v1.0.0"];
  expect((await cli(dir, "cluster", "decide", ...flags)).stdout).toContain("give --review-at-release the value");
});
