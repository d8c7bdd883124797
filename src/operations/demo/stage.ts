import { randomBytes } from "node:crypto";
import { cp, mkdtemp, readdir, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { codeOf, invalid } from "../../core/errors.ts";
import { Git } from "../../system/git/git.ts";
import { packageFile } from "../../system/package-files.ts";

/** Copies the example app into a new repository, and releases it as v1.0.0, bug and all. */
export async function stageApp(chosenDir: string | undefined): Promise<Git> {
  const dir = chosenDir ?? (await mkdtemp(join(tmpdir(), "hearsay-demo-")));
  const isFree = await readdir(dir).then(
    (entries) => entries.length === 0,
    (error: unknown) => codeOf(error) === "ENOENT",
  );
  if (!isFree) throw invalid("folder_in_use", `${dir} is not an empty folder.`, "Choose a new or empty --dir.");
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

/** Writes the messages into `folder`. The pasted token is made up here, so that no scanner finds one in the package. */
export async function stageMessages(folder: string): Promise<string> {
  const messages = await readFile(packageFile("examples/demo/messages.jsonl"), "utf8");
  const file = join(folder, "messages.jsonl");
  await writeFile(file, messages.replace("{{TOKEN}}", `ghp_${randomBytes(18).toString("hex")}`));
  return file;
}
