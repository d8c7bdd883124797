import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { diskError } from "../../core/disk-errors.ts";
import { invalid, messageOf } from "../../core/errors.ts";
import { type Forgettings, joinForgettings } from "../../store/signals/erase.ts";
import { DATA_FOLDER } from "../../system/settings.ts";
import { writeWhole } from "../../system/whole-file.ts";

const ForgettingFile = z.object({
  forgotten: z.array(z.string()),
  fingerprints: z.array(
    z.object({
      batch_id: z.string(),
      salt: z.string(),
      entries: z.string().transform((text) => Buffer.from(text, "base64")),
    }),
  ),
});

/** A restore is needed most when the store is lost, so what was forgotten is kept outside it too. */
const inDataFolder = (root: string): string => join(root, DATA_FOLDER, "forgotten.json");
/** This copy outlives the data folder, which `git clean -x` removes. */
const inGitFolder = (root: string): string => join(root, ".git", "hearsay-forgotten.json");

async function readOne(file: string): Promise<Forgettings> {
  try {
    return ForgettingFile.parse(JSON.parse(await readFile(file, "utf8")));
  } catch (error) {
    const reason = error instanceof SyntaxError || error instanceof z.ZodError ? "it is damaged" : messageOf(error);
    throw invalid(
      "unreadable_file",
      `${file}, which lists what was forgotten, cannot be read: ${reason}.`,
      "Nothing was changed. Put back a sound copy, or delete it and repeat every `hearsay signal forget` afterwards.",
    );
  }
}

/** What the project's files say was forgotten, or undefined if it has none. */
export async function readForgettingFiles(root: string): Promise<Forgettings | undefined> {
  const files = [inDataFolder(root), inGitFolder(root)].filter((file) => existsSync(file));
  return files.length > 0 ? joinForgettings(await Promise.all(files.map(readOne))) : undefined;
}

async function addToFile(file: string, forgettings: Forgettings): Promise<void> {
  const earlier = await readOne(file).catch(() => forgettings);
  const { forgotten, fingerprints } = joinForgettings([earlier, forgettings]);
  const encoded = fingerprints.map((row) => ({ ...row, entries: Buffer.from(row.entries).toString("base64") }));
  await writeWhole(file, [`${JSON.stringify({ forgotten, fingerprints: encoded })}\n`]);
}

export async function addToForgettingFiles(root: string, forgettings: Forgettings): Promise<void> {
  if (forgettings.forgotten.length + forgettings.fingerprints.length === 0) return;
  await addToFile(inDataFolder(root), forgettings).catch((error: unknown) => {
    throw diskError(error, inDataFolder(root)) ?? error;
  });
  const git = await stat(join(root, ".git")).catch(() => undefined);
  // It is a spare, and a container may mount the repository read-only.
  if (git?.isDirectory()) await addToFile(inGitFolder(root), forgettings).catch(() => {});
}
