import { spawnSync } from "node:child_process";
import { expect, type TestContext, test } from "vitest";
import { onPath } from "../support/counterparts.ts";
import { folder } from "../support/repository.ts";
import { shell, stocked } from "./disk.ts";
import { everyRow, newFile } from "./support.ts";

/** Mounts that are made in it are seen by nothing else. */
function ownNamespace(context: TestContext) {
  const wrapper = [onPath(context, "unshare"), "--map-root-user", "--mount"];
  const { status } = spawnSync(String(wrapper[0]), [...wrapper.slice(1), "mount", "-t", "tmpfs", "none", folder()]);
  return status === 0 ? wrapper : context.skip("this user cannot mount in a namespace of its own");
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
