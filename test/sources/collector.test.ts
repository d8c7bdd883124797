import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import * as sources from "../../src/adapters/sources/index.ts";
import { sourceAt } from "../../src/operations/project/init/detect.ts";
import { cli } from "../support/cli.ts";
import { testProject } from "../support/project.ts";
import { git, repository } from "../support/repository.ts";

// The adapters have their own contract suite; here each source says just what the test scripts for it.
const scripts = new Map();
beforeEach(() => {
  vi.spyOn(sources, "createSource").mockImplementation(({ name }) => ({
    source: "forum",
    name,
    read: (memory) => scripts.get(name)(memory),
    channelFor() {},
  }));
});

const item = (source_id: string, body: string) => ({
  source: "forum",
  source_scope: "help",
  source_id,
  title: "",
  body,
  visibility: "public",
});
const page = (more: object) => ({ type: "page", scope: "help", items: [], ...more });
const COMPLETE = { type: "complete", scope: "help" };

function says(name: string, ...events: object[]) {
  scripts.set(name, async function* () {
    for (const event of events) {
      if (event instanceof Error) throw event;
      yield event;
    }
  });
}

const project = (...names: string[]) =>
  testProject({ sources: names.map((name) => ({ kind: "command", name, run: "true" })) });

test("a failing, silent or unfinished source is a gap, and stops no other", async () => {
  says("throws", new Error("It broke"));
  says("silent");
  says("unfinished", page({}));
  says("sound", page({ items: [item("1", "Export crashes")] }), COMPLETE);
  const { call } = project("throws", "silent", "unfinished", "sound");
  const { created, coverage, failures } = await call("collect", {});
  expect([created, failures.length, coverage.map(({ complete }) => complete)]).toEqual([
    1,
    3,
    [false, false, false, true],
  ]);
  expect((await call("status", {})).waiting).toHaveLength(3);
  expect(await call("inbox", {})).toHaveLength(1);
});

test("the engine reads a source at its interval from its cursor, and sweeps it daily", async () => {
  const seen: unknown[] = [];
  scripts.set("a", async function* ({ cursor, sweep }) {
    seen.push([await cursor("help"), sweep]);
    yield* [page({ cursors: { help: seen.length } }), COMPLETE];
  });
  const { call, clock } = project("a");
  for (const minutes of [0, 1, 5, 24 * 60]) {
    clock.jump(minutes * 60_000);
    await call("run", {});
  }
  expect(seen).toEqual([
    [undefined, false],
    [1, false],
    [2, true],
  ]);
});

test("a deletion leaves no trace in the store, and only the source can bring the text back", async () => {
  const { call, dir, importRows } = project("a");
  const secret = item("1", "Bug: export crashes on my zanzibarquux account");
  const other = item("2", "Bug: export crashes on my account too");
  for (const first of [secret, { ...secret, body: `${secret.body}, always` }]) {
    says("a", page({ items: [first, other] }), COMPLETE);
    await call("collect", {});
  }
  says("a", page({ deleted: ["1", "never-seen"] }), COMPLETE);
  expect((await call("collect", {})).deleted).toBe(1);
  await importRows([secret]);
  for (const name of readdirSync(join(dir, ".hearsay")))
    expect(readFileSync(join(dir, ".hearsay", name), "latin1")).not.toContain("zanzibar");
  expect(await call("inbox", {})).toMatchObject([{ reports: 1, title: expect.stringContaining("too") }]);

  says("a", page({ items: [secret] }), COMPLETE);
  expect((await call("collect", {})).updated).toBe(1);
});

test("a scope that turns private takes its stored signals with it", async () => {
  const { call } = project("a");
  says("a", page({ items: [item("1", "Export crashes")] }), COMPLETE);
  await call("collect", {});
  for (const visibility of ["private", "public"]) {
    says("a", { type: "visibility", scope: "help", visibility }, COMPLETE);
    await call("collect", {});
    expect(await call("signal list", {})).toMatchObject([{ visibility: "private" }]);
  }
});

test.each([
  ["git@github.com:owner/name.git", { kind: "github", repo: "owner/name" }, true],
  ["https://user:made-up@github.com/owner/name/", { kind: "github", repo: "owner/name" }, true],
  ["https://gitea.example.com/code/owner/name.git", { kind: "gitea", url: "https://gitea.example.com/code" }, true],
  ["ssh://git@git.example.com:2222/owner/name", { kind: "gitea", url: "https://git.example.com" }, false],
])("the remote %s leads to its tracker", (remote, entry, isCertain) => {
  expect(sourceAt(remote)).toMatchObject({ entry, isCertain });
  expect(JSON.stringify(sourceAt(remote))).not.toContain("made-up");
});

test("init offers the remote's tracker, and a local remote none", async () => {
  const dir = repository();
  git(dir, "remote", "add", "origin", "git@github.com:owner/name.git");
  expect((await cli(dir, "init", "--yes")).stdout).toContain("hearsay collect");
  expect(readFileSync(join(dir, "hearsay.yaml"), "utf8")).toMatch(
    /^sources:\n {2}- kind: github\n {4}repo: owner\/name/m,
  );
  expect(sourceAt("/srv/git/name.git")).toBeUndefined();
});
