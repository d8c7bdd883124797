import { spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, type TestContext, test } from "vitest";
import { packageFile } from "../../src/system/package-files.ts";
import { onPath } from "../support/counterparts.ts";
import { testProject } from "../support/project.ts";
import { folder } from "../support/repository.ts";
import { everyRow, newFile, reports } from "./support.ts";

const HEARSAY = `hearsay() { "$NODE" "$CLI" --json "$@" | tr -d '\\n'; echo; }`;

/** Runs a script in the project, and gives the JSON that each `hearsay` in it printed. */
function shell(cwd: string, script: string, wrapper: string[] = []) {
  const [program = "", ...args] = [...wrapper, "sh", "-ec", `${HEARSAY}\n${script}`];
  const env = { ...process.env, NODE: process.execPath, CLI: packageFile("dist/hearsay.mjs") };
  const { stdout, stderr, status } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
  expect(status, stderr).toBe(0);
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Mounts that are made in it are seen by nothing else. */
function ownNamespace(context: TestContext) {
  const wrapper = [onPath(context, "unshare"), "--map-root-user", "--mount"];
  const { status } = spawnSync(String(wrapper[0]), [...wrapper.slice(1), "mount", "-t", "tmpfs", "none", folder()]);
  return status === 0 ? wrapper : context.skip("this user cannot mount in a namespace of its own");
}

async function stocked() {
  const project = testProject({}, {}, { databaseUrl: "" });
  await project.importRows(reports(0, 3));
  await (await project.session().project()).store.dropOldCopies();
  const more = newFile("more.json");
  writeFileSync(more, JSON.stringify(reports(3, 103, "It happens each time. ".repeat(200))));
  return { ...project, more };
}

test("a disk that fills in mid-command loses nothing, and the command works once there is room", async (context) => {
  const wrapper = ownNamespace(context);
  const { dir, more, call } = await stocked();
  const [saved, restored] = [newFile(), { error: { code: "disk_full" } }];
  await call("backup", { file: saved });
  const [full, kept, backup, restore, done] = shell(
    dir,
    `cp -a .hearsay copy; mount -t tmpfs -o size=8m none .hearsay; cp -a copy/. .hearsay
    head -c 8m /dev/zero > .hearsay/filler 2> /dev/null || truncate -s -200k .hearsay/filler
    hearsay import ${more}; hearsay status
    head -c 8m /dev/zero >> .hearsay/filler 2> /dev/null || true
    hearsay export .hearsay/saved; hearsay restore ${saved}
    rm .hearsay/filler; test -z "$(ls -A .hearsay | grep saved)"
    hearsay import ${more}`,
    wrapper,
  );
  expect(full.error).toMatchObject({ code: "disk_full", message: expect.stringContaining("hearsay.db") });
  expect([kept, backup, restore]).toMatchObject([{ signals: 3 }, restored, restored]);
  expect(done).toMatchObject({ created: 100 });
});

test("a read-only folder is named as the cause", async (context) => {
  const wrapper = ownNamespace(context);
  const project = await stocked();
  const before = await everyRow(project);
  const script = `mount --bind -o ro .hearsay .hearsay; hearsay import ${project.more}; hearsay pause`;
  const error = { code: "store_read_only", message: expect.stringContaining("hearsay.db") };
  expect(shell(project.dir, script, wrapper)).toMatchObject([{ error }, { error }]);
  expect(await everyRow(project)).toEqual(before);
});

test("a limit on the size of files leaves no half export", async () => {
  const { dir, call, more } = await stocked();
  await call("import", { files: [more] });
  const file = newFile();
  expect(shell(dir, `ulimit -f 200; hearsay export ${file}`)).toMatchObject([{ error: { code: "disk_full" } }]);
  expect(readdirSync(dirname(file))).toEqual([]);
});
