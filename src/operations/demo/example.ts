import { randomBytes } from "node:crypto";
import { cp, mkdtemp, readdir, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "yaml";
import { z } from "zod";
import { codeOf, invalid } from "../../core/errors.ts";
import { laterBy } from "../../core/time/period.ts";
import { Git } from "../../system/git/git.ts";
import { packageFile } from "../../system/package-files.ts";

const DAY_MS = 86_400_000;
/** When the last of the opening messages was written, and how long ago that is made for the dashboard. */
const OPENING = { endsAt: Date.parse("2026-10-19T11:15:00Z"), daysAgo: 3 };
const PEOPLE = 47;

const Stories = z.record(z.string(), z.array(z.tuple([z.number(), z.string(), z.string(), z.string().optional()])));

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

/**
 * The first messages, as JSON Lines; with `now`, dated so that they end shortly before it. The pasted token is made up
 * here, so that no scanner finds one in the package.
 */
export async function readOpeningMessages(now?: Date): Promise<string> {
  const shift = now ? now.getTime() - OPENING.daysAgo * DAY_MS - OPENING.endsAt : 0;
  return (await readFile(packageFile("examples/demo/messages.jsonl"), "utf8"))
    .replace("{{TOKEN}}", `ghp_${randomBytes(18).toString("hex")}`)
    .replace(/(?<="created_at": ")[^"]+/g, (at) => laterBy(at, shift));
}

/** Twelve weeks of feedback up to `now`. Each `source_id` starts with the name of its story. */
export async function readLaterMessages(now: Date): Promise<string> {
  const stories = Stories.parse(parse(await readFile(packageFile("examples/demo/sequel-messages.yaml"), "utf8")));
  const rows = Object.entries(stories).flatMap(([story, all]) => all.map((row) => ({ story, row })));
  const lines = rows.map(({ story, row: [daysAgo, place, body, title] }, number) => {
    const [source, source_scope] = place.split("/");
    return JSON.stringify({
      source,
      source_scope,
      source_id: `${story}-${number}`,
      author: `user-${31 + (number % PEOPLE)}`,
      created_at: new Date(now.getTime() - daysAgo * DAY_MS + number * 600_000).toISOString(),
      visibility: source === "email" ? "private" : "public",
      title,
      body,
    });
  });
  return lines.join("\n");
}
