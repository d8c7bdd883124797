import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { COMMANDS } from "../../src/cli/commands/index.ts";
import { OPERATIONS } from "../../src/operations/index.ts";
import { cli, startCli } from "../support/cli.ts";
import { acceptedTask, REPORT, reportedProblem } from "../support/loop.ts";
import { databaseUrlFor } from "../support/postgres.ts";
import { folder, git, repository, write } from "../support/repository.ts";

const PRESENTATION = ["out", "logs", "markdown", "junit", "html"];
/** The command line names a file instead. */
const REMOTE_ONLY = ["patch"];

test("every operation has a command whose arguments and flags are its input", () => {
  expect(COMMANDS.map(({ name }) => name).sort()).toEqual(Object.keys(OPERATIONS).sort());
  for (const { name, flags = {}, arguments: args = {} } of COMMANDS) {
    const keys = [...Object.keys(args), ...Object.keys(flags)].map((usage) =>
      usage.match(/(?:^[<[]|--(?:no-)?)([\w-]+)/)?.[1].replaceAll("-", "_"),
    );
    expect({ name, keys: keys.filter((key) => !PRESENTATION.includes(key)).sort() }).toEqual({
      name,
      keys: Object.keys(OPERATIONS[name].input.shape)
        .filter((key) => !REMOTE_ONLY.includes(key))
        .sort(),
    });
  }
});

test("the demo refuses the first patch, and ends with a verified fix and replies, on one screen", async () => {
  const dir = join(folder(), "demo");
  // It would fail if it took the database of a real project for its own.
  const { status, stdout } = await startCli(folder(), ["demo", "--dir", dir], { HEARSAY_DATABASE_URL: "unusable" })
    .finished;
  databaseUrlFor(dir, "");
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /1 pasted token was removed[\s\S]*Attempt 1.*scripted[\s\S]*Refused[\s\S]*Attempt 2[\s\S]*Proven[\s\S]*v1\.0\.1: pass/,
  );
  expect(stdout).toMatch(/candidate lesson.*in a new process.*attempt 1: fail\. On the fix: pass\. Proven/s);
  expect(git(dir, "show", "main:hearsay/lessons/read-it-back.yaml")).toContain("node --test test/restart.test.js");
  expect(stdout.split("\n").length).toBeLessThan(32);
  expect((await cli(dir, "task", "list", "--json")).json()).toMatchObject([{ status: "closed" }]);
  expect(readFileSync(join(dir, ".hearsay/replies.jsonl"), "utf8")).toMatch(/已在 v1\.0\.1 修正/);
  expect((await cli(dir, "demo", "--dir", dir)).status).toBe(2);
});

test("init previews, writes only when told to, detects the project and keeps an existing config", async () => {
  const dir = repository({
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    "test/a.test.js": "",
  });
  git(dir, "branch", "--move", "trunk");
  expect(await cli(dir, "init")).toMatchObject({ status: 2, stdout: expect.stringContaining("--yes") });
  expect(git(dir, "status", "--porcelain", "--ignored")).toBe("");

  expect((await cli(dir, "init", "--yes")).status).toBe(0);
  expect(readFileSync(join(dir, "hearsay.yaml"), "utf8")).toMatch(/target: trunk[\s\S]*runner: node/);
  expect(git(dir, "status", "--porcelain")).toBe("?? hearsay.yaml");
  expect((await cli(dir, "init", "--yes", "--json")).json().config).toBe("kept");
});

test("init offers the tracker and notices, switches them on only when asked, and names the permissions", async () => {
  const clone = () => {
    const dir = repository();
    git(dir, "remote", "add", "origin", "http://127.0.0.1:9/acme/slugs.git");
    return dir;
  };
  const configOf = (dir: string) => parse(readFileSync(join(dir, "hearsay.yaml"), "utf8"));
  const flags = ["--yes", "--tracker", "--notices", "email"];
  const [old, fresh] = [clone(), clone()];
  expect((await cli(old, "init", "--yes")).stdout).toContain("hearsay init --tracker");
  const written = configOf(old);
  expect([written.forge, written.notices, written.autonomy.tracker]).toEqual([undefined, undefined, "off"]);
  const keys = (await cli(old, "init", ...flags, "--json")).json().config_changes.map((line) => line.split(":")[0]);
  expect(keys.join(" ")).toBe("sources forge autonomy.tracker autonomy.publish autonomy.reply notices");
  expect(configOf(old)).toEqual(written);

  const { stdout } = await cli(fresh, "init", ...flags);
  expect(stdout).toMatch(/GITEA_TOKEN: .*write:issue.*write:repository[\s\S]*SMTP_URL/);
  expect(stdout).not.toContain("yourself");
  expect(configOf(fresh)).toMatchObject({
    forge: { kind: "gitea", repo: "acme/slugs", review: "forge" },
    notices: [{ kind: "email", to: git(fresh, "config", "user.email") }],
    autonomy: { tracker: "auto" },
  });
});

test("init works outside a repository", async () => {
  const dir = folder();
  expect((await cli(dir, "init", "--yes")).status).toBe(0);
  expect((await cli(dir, "inbox", "--json")).json()).toEqual([]);
});

test("a broken config changes nothing, and exits 2", async () => {
  const dir = folder();
  write(dir, { "hearsay.yaml": "sandbox: maybe" });
  const { status, json } = await cli(dir, "init", "--yes", "--json");
  expect([status, json().error.code, readdirSync(dir)]).toEqual([2, "invalid_config", ["hearsay.yaml"]]);
});

test("errors have an exit code by kind, and are JSON when asked", async () => {
  const { dir, task_id } = await acceptedTask();
  const outcome = async (...args: string[]) => {
    const { status, json } = await cli(dir, ...args, "--json");
    return `${status} ${json().error.message}`;
  };
  expect(await outcome("task", "merge", task_id)).toMatch(/^1 .* is accepted, .* can move to claimed/);
  expect(await outcome("task", "show", "t-nothing")).toMatch(/^2 There is no task/);
  expect(await outcome("stauts")).toMatch(/^2 .*Did you mean status/s);
  expect(await outcome("triage", "c-1", "--decision", "maybe")).toMatch(/^2 --decision: expected accept/);
});

test("a report cannot control the terminal", async () => {
  const { dir } = await reportedProblem({
    reports: [{ ...REPORT, title: "Crash \u001b[2J\u001b]0;owned\u0007 on save" }],
  });
  const { stdout } = await cli(dir, "inbox");
  expect(stdout).toContain("on save");
  expect(stdout).not.toContain("\u001b");
});
