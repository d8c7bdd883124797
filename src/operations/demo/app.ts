import { cp, mkdtemp, readdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { codeOf, invalid } from "../../core/errors.ts";
import { Git } from "../../system/git/git.ts";
import { packageFile } from "../../system/package-files.ts";

/** Copies the example app into a new repository, and releases it as v1.0.0, bug and all. */
export async function createApp(chosenDir: string | undefined): Promise<Git> {
  const dir = chosenDir ?? (await mkdtemp(join(tmpdir(), "hearsay-demo-")));
  const isFree = await readdir(dir).then(
    (entries) => entries.length === 0,
    (error: unknown) => codeOf(error) === "ENOENT",
  );
  if (!isFree)
    throw invalid("folder_in_use", `${dir} is not an empty folder.`, "Choose a new or empty `dir`.", { field: "dir" });
  await cp(packageFile("examples/demo/app"), dir, { recursive: true });

  const git = new Git(dir);
  await git.run(["init", "--quiet", "--initial-branch=main"]);
  // Whatever the user's own git would sign or hook into has no place in a scratch repository.
  const settings = {
    "user.name": "Demo maintainer",
    "user.email": "maintainer@example.com",
    "commit.gpgSign": "false",
    "tag.gpgSign": "false",
    "core.hooksPath": ".git/hooks",
  };
  for (const [key, value] of Object.entries(settings)) await git.run(["config", key, value]);
  await git.run(["add", "--all"]);
  await git.run(["commit", "--quiet", "--message=Start Jotter"]);
  await git.run(["tag", "v1.0.0"]);
  return git;
}

/** Jotter grows, with new bugs, and is released as v1.1.0. From here on its agents wait to be asked. */
export async function releaseSecondVersion(git: Git): Promise<void> {
  await cp(packageFile("examples/demo/sequel"), git.dir, { recursive: true });
  await git.run(["add", "--all"]);
  await git.run(["commit", "--quiet", "--message=Add search, export, images and a word count"]);
  await git.run(["tag", "v1.1.0"]);
}
