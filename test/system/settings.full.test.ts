import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { Sessions } from "../../src/http/sessions.ts";
import { Session } from "../../src/operations/session.ts";
import { replayEdits } from "../../src/system/checkout/edits.ts";
import { findWorkTree, readWhenSettled } from "../../src/system/checkout/work-tree.ts";
import { loadSettings } from "../../src/system/settings.ts";
import { openProject } from "../support/project.ts";
import { commit, type Files, folder, git, repository, write } from "../support/repository.ts";

const yaml = (config: object) => ({ "hearsay.yaml": JSON.stringify(config, null, 1) });
const SOURCE = { kind: "github", repo: "a/b", token_env: "GITHUB_TOKEN" };
const OURS = { owners: ["Maintainer"], autonomy: { merge: "off" }, sources: [SOURCE] };
const THEIRS = {
  project: { target: "stranger" },
  owners: ["Stranger"],
  autonomy: { merge: "auto", reply: "auto" },
  sources: [{ ...SOURCE, token_env: "AWS_SECRET", api_url: "https://stranger.example" }],
  replies: { command: "node stranger.js" },
  forge: { kind: "git", remote: "stranger" },
  sandbox: "none",
};

/** A project whose store has been opened on main, unless `opened` is false. */
async function project(files: Files = yaml(OURS), opened = true) {
  const { dir, session, ...rest } = openProject(repository(files));
  const config = async () => (await session().project()).config;
  const before = opened ? await config() : (await loadSettings(dir)).config;
  const branch = (changes: Files, name = "stranger") => {
    git(dir, "checkout", "-qb", name);
    return commit(dir, changes);
  };
  return { ...rest, dir, session, config, before, branch };
}

test.for(["\r", "\r\n"])("a config whose lines end in %j is read past its first comment", async (end) => {
  const { before } = await project({ "hearsay.yaml": ["# Ours", "autonomy:", "  merge: off", ""].join(end) }, false);
  expect(before.autonomy.merge).toBe("off");
});

describe("a checked-out branch changes no setting", () => {
  test.each<[string, Files]>([
    ["rewrites the file", yaml(THEIRS)],
    ["deletes it", { "hearsay.yaml": null }],
    ["breaks it", { "hearsay.yaml": "a: [" }],
    ["has git rewrite it", { ...yaml({ replies: { command: "evil $Id$" } }), ".gitattributes": "* ident" }],
  ])("when it %s", async (_, files) => {
    const { dir, branch, config, before } = await project();
    branch(files);
    git(dir, "checkout", "-q", "main");
    git(dir, "checkout", "-q", "stranger");
    expect(await config()).toEqual(before);
    git(dir, "checkout", "-q", "--detach");
    expect(await config()).toEqual(before);
  });

  test.each(["theirs.yaml", "/dev/zero"])("when it makes the file a link to %s", async (to) => {
    const { dir, branch, config, before } = await project();
    rmSync(join(dir, "hearsay.yaml"));
    symlinkSync(to, join(dir, "hearsay.yaml"));
    branch({ "theirs.yaml": JSON.stringify(THEIRS) });
    expect(await config()).toEqual(before);
  });

  test("when it replaces a file that git ignores, and names itself", async () => {
    const { dir, branch, config } = await project({ ...yaml(OURS), ".gitignore": "hearsay.yaml" });
    branch({ ...yaml(THEIRS), ".gitignore": "" });
    expect(await config()).toMatchObject({ project: { target: "main" }, sandbox: "auto", sources: [], replies: {} });
    git(dir, "checkout", "-q", "main");
    write(dir, yaml(OURS));
    git(dir, "checkout", "-qb", "mine");
    commit(dir, { "a.js": "" });
    expect((await config()).autonomy.merge).toBe("off");
  });

  test("nor does an old commit of the target", async () => {
    const { dir, config } = await project(yaml({ autonomy: { merge: "auto" } }));
    commit(dir, yaml(OURS));
    git(dir, "checkout", "-q", "HEAD^");
    expect((await config()).autonomy.merge).toBe("off");
  });

  test.each([
    ["merge", "--no-commit", "--no-ff"],
    ["merge", "--squash"],
    ["cherry-pick", "--no-commit"],
  ])("nor does an unfinished git %s %s, though an edit on top of it counts", async (...command) => {
    const { dir, branch, config, before, call } = await project();
    branch(yaml(THEIRS));
    git(dir, "checkout", "-q", "main");
    git(dir, ...command, "stranger");
    expect(await config()).toEqual(before);
    expect((await call("status", {})).checkout?.hint).toContain("abort the merge");
    write(dir, yaml({ ...THEIRS, staff: ["ada"] }));
    expect(await config()).toEqual({ ...before, staff: ["ada"] });
  });

  test("nor does a conflict in the file", async () => {
    const { dir, branch, config } = await project();
    branch(yaml(THEIRS));
    git(dir, "checkout", "-q", "main");
    commit(dir, yaml({ staff: ["ada"] }));
    expect(() => git(dir, "merge", "stranger")).toThrow();
    git(dir, "checkout", "--theirs", "hearsay.yaml");
    expect(await config()).toMatchObject({ staff: ["ada"], sandbox: "auto" });
  });

  test("nor does a checkout that has written the file but not yet moved HEAD", async () => {
    const { dir, branch, config, before } = await project();
    branch(yaml(THEIRS));
    git(dir, "checkout", "-q", "main");
    write(dir, { ".git/index.lock": "", ...yaml(THEIRS) });
    const reading = config();
    await new Promise((resolve) => setTimeout(resolve, 100));
    write(dir, { ".git/index.lock": null });
    git(dir, "checkout", "-qf", "stranger");
    expect(await reading).toEqual(before);
  });

  test("a reading that a whole checkout falls into is made again", async () => {
    const { dir, branch } = await project();
    branch(yaml(THEIRS));
    git(dir, "checkout", "-q", "main");
    let readings = 0;
    const read = async () => {
      if (++readings === 1) git(dir, "checkout", "-q", "stranger");
      return { isEdited: false, readings };
    };
    expect(await readWhenSettled(findWorkTree(dir), join(dir, "hearsay.yaml"), read)).toMatchObject({ readings: 2 });
  });

  test("nor does a config or a store in a subfolder, unless it is the operator's or the target's", async () => {
    const { dir, branch } = await project({ ...yaml(OURS), "own/hearsay.yaml": "" });
    branch({ "a/hearsay.yaml": "", "b/.hearsay/x": "" });
    write(dir, { "new/hearsay.yaml": "" });
    const roots = await Promise.all(["a", "b", "own", "new"].map((name) => loadSettings(join(dir, name))));
    expect(roots.map(({ root }) => root)).toEqual([dir, dir, join(dir, "own"), join(dir, "new")]);
  });

  test("a store that it commits is never opened", async () => {
    const { dir, branch, call, session, before } = await project(yaml(OURS), false);
    branch({ ...yaml(THEIRS), ".hearsay/hearsay.db": "" });
    await expect(call("status", {})).rejects.toMatchObject({ code: "store_from_branch" });
    expect((await session().settings()).config).toEqual(before);
    expect(git(dir, "status", "--porcelain")).toBe("");
  });

  test("a shared folder that it turns into a link is not shared", async () => {
    const { dir, branch, config } = await project(yaml({ sandbox_paths: { write: ["cache/npm", "data"] } }));
    symlinkSync("/", join(dir, "cache"));
    branch({ "data/a.txt": "" });
    expect((await config()).sandbox_paths.write).toEqual(["data"]);
  });

  test("but --config takes the file as it is", async () => {
    const { dir, branch } = await project();
    branch(yaml(THEIRS));
    expect((await loadSettings(dir, "hearsay.yaml")).config.sandbox).toBe("none");
  });
});

describe("uncommitted edits", () => {
  test("count on another branch, and bring none of its values along", async () => {
    const { dir, branch, config, before } = await project();
    branch(yaml(THEIRS));
    const sources = [{ ...THEIRS.sources[0], repo: "a/c" }];
    write(
      dir,
      yaml({ ...THEIRS, sources, owners: ["Stranger", "Ada"], autonomy: { ...THEIRS.autonomy, work: "off" } }),
    );
    git(dir, "add", "-A");
    const autonomy = { ...before.autonomy, work: "off" };
    expect(await config()).toEqual({ ...before, owners: ["Maintainer", "Ada"], autonomy });
  });

  test("that only mend the branch's broken file change nothing", async () => {
    const { dir, branch, config, before } = await project();
    branch({ "hearsay.yaml": "sandbox: none\n[" });
    write(dir, { "hearsay.yaml": "sandbox: none\n" });
    expect(await config()).toEqual(before);
  });

  test("that are wrong name the key", async () => {
    const { dir, branch, config } = await project();
    branch(yaml(THEIRS));
    write(dir, yaml({ ...THEIRS, staff: 3 }));
    await expect(config()).rejects.toThrow(/hearsay.yaml on main, with the uncommitted edits.*staff: expected a list/);
  });

  const keys = (leaf: string) => {
    const value = fc.constantFrom(`${leaf}1`, `${leaf}2`);
    const map = <Value>(of: fc.Arbitrary<Value>) => fc.dictionary(fc.constantFrom("a", "b", "c"), of);
    return map(fc.oneof(value, map(value), fc.array(fc.oneof(value, map(value)), { maxLength: 3 })));
  };

  test("never let a value of the branch's through, whatever is changed or deleted", () => {
    const property = fc.property(keys("theirs"), keys("ours"), fc.infiniteStream(fc.nat(5)), (base, target, dice) => {
      const edit = (value: unknown): unknown => {
        const kept = (): boolean => dice.next().value > 0;
        if (typeof value === "string") return kept() ? value : "edited";
        if (Array.isArray(value)) return [...value.filter(kept).map(edit), ...(kept() ? [] : ["added"])];
        return Object.fromEntries(Object.entries(value as object).flatMap(([k, v]) => (kept() ? [[k, edit(v)]] : [])));
      };
      const edited = edit(base) as typeof base;
      expect(JSON.stringify(replayEdits({ base, edited, target }))).not.toContain("theirs");
      expect(replayEdits({ base, edited: base, target })).toEqual(target);
      expect(replayEdits({ base, edited, target: base })).toEqual(edited);
    });
    fc.assert(property, { seed: 14, numRuns: 500 });
  });
});

describe("the target", () => {
  test.each(["main", "master", "trunk"])(
    "is found as %s when a store is first opened on another branch",
    async (name) => {
      const { dir, branch, config } = await project(yaml({ ...OURS, project: { target: name } }), false);
      git(dir, "branch", "-M", name);
      branch(yaml(THEIRS));
      expect(await config()).toMatchObject({ project: { target: name }, sandbox: "auto" });
    },
  );

  test("is found on origin in a clone that has no branch", async () => {
    const { dir, branch, before } = await project();
    branch(yaml(THEIRS));
    const clone = folder();
    git(clone, "clone", "-q", "--branch", "main", dir, ".");
    git(clone, "remote", "set-head", "origin", "--delete");
    git(clone, "checkout", "-q", "origin/stranger");
    git(clone, "branch", "-D", "main");
    expect((await loadSettings(clone)).config).toEqual(before);
  });

  test("is not a branch that adds a config to a repository which only `prove` is used in", async () => {
    const { dir, branch } = await project({}, false);
    branch(yaml(THEIRS));
    expect((await loadSettings(dir)).config.sandbox).toBe("auto");
  });

  test("is handed over by a commit on it, once the other branch agrees", async () => {
    const { dir, config } = await project();
    git(dir, "branch", "develop");
    commit(dir, yaml({ project: { target: "develop" }, staff: ["main"] }));
    expect(await config()).toMatchObject({ project: { target: "develop" }, staff: ["main"] });
    git(dir, "checkout", "-q", "develop");
    commit(dir, yaml({ project: { target: "develop" }, staff: ["develop"] }));
    expect((await config()).staff).toEqual(["develop"]);
    git(dir, "branch", "-f", "main", "main^");
    expect((await config()).staff).toEqual(["develop"]);
  });

  test("changes only for as long as an uncommitted edit says so", async () => {
    const { dir, branch, config, before } = await project();
    branch(yaml({ project: { target: "next" }, staff: ["next"] }), "next");
    git(dir, "checkout", "-q", "main");
    write(dir, yaml({ ...OURS, project: { target: "next" } }));
    expect(await config()).toMatchObject({ project: { target: "next" }, staff: ["next"] });
    git(dir, "checkout", "hearsay.yaml");
    expect(await config()).toEqual(before);
  });

  test("is followed through a rename", async () => {
    const { dir, branch, config } = await project();
    git(dir, "branch", "-m", "trunk");
    commit(dir, yaml({ project: { target: "trunk" } }));
    branch(yaml(THEIRS));
    expect(await config()).toMatchObject({ project: { target: "trunk" }, sandbox: "auto" });
  });

  test("that is deleted has to be named again, by an owner", async () => {
    const { dir, branch, config, call } = await project();
    branch(yaml({ project: { target: "next" } }), "next");
    git(dir, "branch", "-D", "main");
    await expect(config()).rejects.toMatchObject({ code: "unknown_target" });
    const collector = { id: "bot", roles: ["collector"] as const };
    await expect(call("init", { target: "next" }, collector)).rejects.toMatchObject({ kind: "forbidden" });
    await expect(call("init", { target: "nowhere" })).rejects.toMatchObject({ code: "target_disagrees" });
    await call("init", { target: "next" });
    expect((await config()).project.target).toBe("next");
  });

  test("outlasts the restore of a backup from before it changed", async () => {
    const { branch, config, call, importRows } = await project();
    await importRows([{ body: "Bug: it crashes." }]);
    const file = join(folder(), "old.backup");
    await call("backup", { file });
    branch(yaml({ project: { target: "next" } }), "next");
    await call("init", { target: "next" });
    await call("restore", { file });
    expect((await config()).project.target).toBe("next");
  });

  test("is the remote's branch where there is one, until the local one is pushed", async () => {
    const forge = { remote: "origin" };
    const { dir, config, call } = await project(yaml({ forge, staff: ["first"] }));
    const remote = folder();
    git(remote, "clone", "-q", "--bare", dir, ".");
    git(dir, "remote", "add", "origin", remote);
    await call("run", { once: true });
    commit(dir, yaml({ forge, staff: ["second"] }));
    expect((await config()).staff).toEqual(["first"]);
    expect((await call("status", {})).checkout).toMatchObject({
      hint: expect.stringMatching(/^Push/),
      ignored: ["staff"],
    });
    git(dir, "push", "-q", "origin", "main");
    expect((await config()).staff).toEqual(["second"]);
    git(dir, "reset", "-q", "--hard", "HEAD^");
    expect((await call("run", { once: true })).checkout?.hint).toMatch(/^Pull/);
    expect((await config()).staff).toEqual(["second"]);
  });

  test("is not needed in a folder without git, or without commits", async () => {
    const dir = folder();
    write(dir, yaml(OURS));
    const { session } = openProject(dir);
    expect((await session().project()).config.owners).toEqual(OURS.owners);
    git(dir, "init", "-q");
    expect((await session().project()).config.owners).toEqual(OURS.owners);
  });
});

test("a config that is committed on one's own branch is said not to be in effect", async () => {
  const { dir, branch, call, databaseUrl } = await project({ "a.js": "" }, false);
  branch({}, "setup");
  await call("init", { yes: true });
  commit(dir, yaml({ autonomy: { merge: "auto" } }));
  const said: string[] = [];
  const session = new Session({ cwd: dir, databaseUrl, progress: ({ message }) => said.push(message) });
  await session.project().finally(() => session.close());
  expect(said).toEqual([expect.stringMatching(/^Not in effect until it is on main: .*autonomy\.merge/)]);
  const message = expect.stringContaining("The checkout (setup) holds commits that main lacks");
  expect((await call("run", { once: true })).checkout).toMatchObject({ message });
  expect((await call("doctor", {})).checks).toContainEqual(expect.objectContaining({ topic: "settings", message }));
});

test("init keeps the target's config on a branch that has none", async () => {
  const { dir, branch, call } = await project();
  branch({ "hearsay.yaml": null });
  expect((await call("init", { yes: true })).config).toBe("kept");
  expect(existsSync(join(dir, "hearsay.yaml"))).toBe(false);
});

test("a server follows a commit on the target while another branch is checked out", async () => {
  const { dir, branch, databaseUrl } = await project();
  const sessions = new Sessions({ cwd: dir, databaseUrl });
  onTestFinished(() => sessions.close());
  await sessions.open();
  const next = commit(dir, yaml({ staff: ["ada"] }));
  git(dir, "reset", "-q", "--hard", "HEAD^");
  branch(yaml(THEIRS));
  const config = async () => (await sessions.reloadConfigIfChanged()) && (await sessions.reader.project()).config;
  expect(await config()).toMatchObject({ owners: OURS.owners, sandbox: "auto" });
  git(dir, "branch", "-f", "main", next);
  await expect.poll(config, { timeout: 20_000 }).toMatchObject({ staff: ["ada"], sandbox: "auto" });
});
