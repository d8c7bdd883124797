import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { listReleases } from "../../src/adapters/forges/git/tags.ts";
import { Config } from "../../src/core/config/config.ts";
import { findAwaited } from "../../src/domain/releases/awaited.ts";
import { examineReleases } from "../../src/domain/releases/examine.ts";
import { detectPattern } from "../../src/domain/releases/pattern.ts";
import { awaitedRelease } from "../../src/stages/triage/review-trigger.ts";
import { Git } from "../../src/system/git/git.ts";
import { type Files, repository } from "../support/repository.ts";

const config = (tags = "v*", prereleases = false) => Config.parse({ release: { tags, prereleases } });

/** Each word of `history` is a commit, a day after the last, with the tags that commas separate. */
function tagged(history: string, files: Files = {}): Git {
  const dir = repository(files);
  const commits = history.split(" ").map((tags, day) => {
    const parent = day === 0 ? "from refs/heads/main^0\n" : "";
    const committer = `committer A <a@example.com> ${1_900_000_000 + day * 86_400} +0000`;
    const refs = tags.split(",").flatMap((tag) => (tag ? `reset refs/tags/${tag}\nfrom :${day + 1}\n` : []));
    return `commit refs/heads/main\nmark :${day + 1}\n${committer}\ndata 0\n${parent}${refs.join("")}`;
  });
  execFileSync("git", ["fast-import", "--quiet"], { cwd: dir, input: commits.join("") });
  return new Git(dir);
}

const npm = (name: string, more = {}): string => JSON.stringify({ name, version: "1.0.0", ...more });
const NPM = {
  "package.json": npm("all", { workspaces: ["packages/*"] }),
  "packages/core/package.json": npm("@acme/core"),
  "packages/core/test/fixtures/app/package.json": npm("@acme/cli"),
  "packages/cli/package.json": npm("@acme/cli", { devDependencies: { shared: "*" } }),
  "packages/shared/package.json": npm("shared", { private: true, dependencies: { deep: "*" } }),
  "packages/deep/package.json": npm("deep", { private: true }),
  "packages/site/package.json": npm("site", { private: true }),
  "packages/new/package.json": npm("@acme/new"),
  "packages/broken/package.json": "{",
};
const NPM_TAGS = "@acme/core@1.0.0,@acme/cli@1.0.0 gone@1.0.0";
const GO = { "go.mod": "module a.io/x", "s3/go.mod": "module a.io/x/s3", "new/go.mod": "module a.io/x/new" };
const CARGO = {
  "Cargo.toml": '[package]\nname = "rg"\n[dependencies]\ngrep-cli.workspace = true\n[workspace]',
  "crates/cli/Cargo.toml": '[package]\nname = "grep-cli"\nversion = "0.1.0"',
};
const PROGRAM = {
  "crates/app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\nbase = { path = "../base" }',
  "crates/base/Cargo.toml": '[package]\nname = "base"',
};
const RESPELT = { "setup.py": "", "foo/a.py": "" };
const PYTHON = { "libs/sdk-py/pyproject.toml": '[project]\nname = "acme-sdk"', "libs/pg-store/setup.py": "" };

test.each([
  ["v4.1.1 v4,v4.1,v4.1.2", "v4.1.1 v4.1.2"],
  ["v4.1.1 v4", "v4.1.1"],
  ["v2,v2.0.0-beta.1", ""],
  ["v4.1-rc1 v4.1 v4.1.1", "v4.1 v4.1.1"],
  ["v2.0.0 v1.9.1 v2.10.0,v2.9.0", "v2.0.0 v1.9.1 v2.9.0 v2.10.0"],
])("the releases among %s are %s", async (history, expected) => {
  const releases = await listReleases(tagged(history), config());
  expect(releases.map(({ tag }) => tag).join(" ")).toBe(expected);
});

test("a candidate that became the release goes by the release's name", async () => {
  const releases = await listReleases(tagged("v1.0.0-rc.1 v1.0.0-rc.2,v1.0.0"), config("v*", true));
  expect(releases.map(({ tag }) => tag)).toEqual(["v1.0.0-rc.1", "v1.0.0"]);
});

describe.each<[string, Files, string, string, Record<string, string>]>([
  [
    "an npm workspace",
    NPM,
    NPM_TAGS,
    "*@*",
    {
      "packages/core/a.js packages/cli/test/a.test.js .changeset/a.md pnpm-lock.yaml": "@acme/core@",
      "packages/core/a.js packages/cli/a.js packages/cli/src/a.css": "@acme/cli@ & @acme/core@",
      "packages/core/a.js packages/site/a.js build.js": "@acme/core@",
      "packages/deep/a.js": "@acme/cli@",
      "packages/site/a.js": "site@",
      "packages/new/a.js": "@acme/new@",
      "tsconfig.json": "@acme/cli@ | @acme/core@",
    },
  ],
  [
    "one with root tags too",
    NPM,
    "v1.0.0 cli@1.0.0",
    "{v*,*@*}",
    { "packages/core/a.js": "v", "packages/cli/a.js": "cli@" },
  ],
  ["one that moved to root tags", NPM, "@acme/cli@0.9.0 v1.0.0", "*", { "packages/cli/a.js": "v" }],
  ["one with no tag yet", NPM, "", "*@*", { "packages/cli/a.js": "@acme/cli@" }],
  ["Go modules", GO, "v1.0.0 s3/v1.0.0", "{v*,*/v*}", { "s3/a/a.go": "s3/v", "a/a.go": "v", "new/a.go": "new/v" }],
  ["Go modules under v*", GO, "v1.0.0 s3/v1.0.0", "v*", { "s3/a.go": "s3/v", "s3/a.go a.go": "v" }],
  ["crates", CARGO, "1.0.0 grep-cli-0.1.0", "*", { "crates/cli/src/a.rs": "grep-cli-", "src/a.rs": "" }],
  ["crates of one program", CARGO, "v1.0.0 grep-cli-0.1.0", "v*", { "crates/cli/src/a.rs": "v" }],
  [
    "Python",
    PYTHON,
    "sdk==1.0 pgstore==1.0",
    "*==*",
    { "libs/sdk-py/a.py": "sdk==", "libs/pg-store/a.py": "pgstore==" },
  ],
  ["a folder with deploy tags", { "web/a.js": "" }, "v1.0.0 web-41 web-2024-01-15", "v*", { "web/a.js": "v" }],
  ["a project that respelt its tags", RESPELT, "foo-1.0 v1.1 v1.2", "v*", { "foo/a.py": "v" }],
  ["a package that was tagged first", RESPELT, "foo@0.1 v1.1 v1.2", "v*", { "foo/a.py": "foo@" }],
  ["a part with numbers of its own", RESPELT, "v1.0 foo-0.1 v1.1 v1.2", "v*", { "foo/a.py": "foo-" }],
  [
    "one that gave up root tags",
    NPM,
    "v0.9.0 cli@1.0.0 cli@1.0.1 cli@1.0.2 core@1.0.0 core@1.0.1",
    "*",
    { "packages/deep/a.js": "cli@", "packages/new/a.js": "new@", "tsconfig.json": "v" },
  ],
  ["crates of which only the program is tagged", PROGRAM, "app-v1.0.0 ", "*-v*", { "crates/base/src/a.rs": "app-v" }],
  ["those crates at their first release", PROGRAM, "app-v1.0.0", "*-v*", { "crates/base/src/a.rs": "base-v" }],
  ["a product's name", { "web/package.json": npm("web") }, "curl-8_5_0", "curl-*", { "web/a.js": "curl-" }],
])("in %s", (_, files, history, pattern, fixes) => {
  test("a fix awaits the tags of what it changes", async () => {
    const git = tagged(history, files);
    for (const [changed, expected] of Object.entries(fixes)) {
      const awaited = await findAwaited(git, config(pattern), "main", changed.split(" "));
      const shown = awaited.map((part) => part.map(({ prefix }) => prefix).join(" | "));
      expect.soft(shown.join(" & "), changed).toBe(expected);
      expect.soft(shown, changed).not.toEqual([]);
    }
  });
});

test.each<[string, string | undefined, Files?]>([
  ["vendor-sync", undefined],
  ["4.14.0 4.15.0 v4 vendor-1.2.3 backup-2024-01-15", "[0-9]*"],
  ["1.0.0 1.1.0 1.2.0 v2.0.0 v2.1.0", "v*"],
  ["v1.0.0 v1.1.0 1.2.0", "{v*,[0-9]*}"],
  ["v1.0.0 deploy-1 deploy-2 deploy-3", "v*"],
  ["name@1.1.0 name@1.2.0", "name@*"],
  ["a@1.1.0 b@1.2.0 c@1.0.0", "*@*"],
  ["sub/v1.2.0", "sub/v*"],
  ["curl-8_4_0 curl-8_5_0 rc-8_6_0-1", "curl-[0-9]*"],
  ["b4520 b4521", "b[0-9]*"],
  [NPM_TAGS, "*@*", NPM],
  ["v0.9.0 cli@1.0.0 cli@1.0.1 cli@1.0.2 core@1.0.0 core@1.0.1", "*@*", NPM],
  ["@acme/cli@0.9.0 v1.0.0", "v*", NPM],
  ["v1.0.0 s3/v1.0.0", "{v*,*/v*}", GO],
  ["foo-1.0 v1.1 v1.2", "v*", RESPELT],
  ["v1.0.0 foo-41 foo-42", "v*", RESPELT],
  ["foo-41 foo-42", "foo-[0-9]*", RESPELT],
])("init reads the tags %s as %s", async (history, expected, files) => {
  expect((await detectPattern(tagged(history, files), config(), "main"))?.pattern).toBe(expected);
});

test.each([
  ["v1.0.0", "ok", "the newest is v1.0.0"],
  ["4.15.0 vendor-sync", "note", 'Set release.tags to "[0-9]*"'],
  ["v1.0.0 2.0.0 2.1.0", "note", "but not 2.1.0"],
  ["v1.0.0-beta.1", "note", "release.prereleases"],
  ["", "note", "matches no release"],
])("doctor on the tags %j says %s", async (history, result, words) => {
  const found = await examineReleases(tagged(history), config(), "main");
  expect([found.result, `${found.message} ${found.cure}`]).toEqual([result, expect.stringContaining(words)]);
});

test("a review trigger compares a package only with itself", async () => {
  const releases = await listReleases(tagged("z@9.0.0 a@1.0.0 a@1.1.0 a@1.0.1"), config("*@*"));
  expect(awaitedRelease({ release: "a@2.0.0" }, releases)).toBeUndefined();
  expect(awaitedRelease({ release: "a@1.0.5" }, releases)).toBe("a@1.1.0");
  expect(awaitedRelease({ release: "next", after_release: "z@9.0.0" }, releases)).toBe("a@1.1.0");
  expect(awaitedRelease({ release: "next", after_release: "a@1.1.0" }, releases)).toBeUndefined();
  expect(awaitedRelease({ release: "next", after_release: "a@1.2.0" }, releases)).toBeUndefined();
});
