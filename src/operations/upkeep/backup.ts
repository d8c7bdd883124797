import { existsSync } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { z } from "zod";
import { diskError } from "../../core/disk-errors.ts";
import { codeOf, HearsayError, invalid, messageOf } from "../../core/errors.ts";
import { isArchive } from "../../store/archive/lines.ts";
import { type Archived, writeArchive } from "../../store/archive/write.ts";
import { inSnapshot } from "../../store/copy.ts";
import { readLayout } from "../../store/layout.ts";
import { storeFile } from "../../store/store.ts";
import { type Operation, operation } from "../operation.ts";
import type { Session } from "../session.ts";

export const FileInput = z.strictObject({ file: z.string().min(1) });

interface Saved extends Archived {
  file: string;
  taken_at: string;
}

/** Where to write: through a link, and never over a file of another kind. */
async function destination({ cwd }: Session, name: string): Promise<string> {
  if (name === "-") throw invalid("unwritable_file", "It cannot go to standard output.", "Name a file.");
  const path = resolve(cwd, name);
  if (!existsSync(path)) return path;
  const entry = await stat(path);
  if (entry.isFile() && (entry.size === 0 || (await isArchive(path)))) return realpath(path);
  throw invalid(
    "file_exists",
    `${name} exists, and is not an earlier backup or export.`,
    "Nothing was changed. Name another file.",
  );
}

async function save(session: Session, name: string, gzipped: boolean): Promise<Saved> {
  const file = await destination(session, name);
  const folder = await session.dataFolder();
  // An empty store, made on the spot, must not take the place of a good backup.
  if (!(await session.hasStore()) && existsSync(file)) {
    throw invalid(
      "no_store",
      `${session.isInRef ? "The ref with the records" : storeFile(folder)} does not exist, so ${name} was not replaced.`,
      `If the store is lost, run \`hearsay restore ${name}\`. If it is in PostgreSQL, set HEARSAY_DATABASE_URL.`,
    );
  }
  const { store, signal } = await session.project();
  const layout = await readLayout();
  const taken_at = store.now();
  try {
    const archived = await inSnapshot(store, (db) =>
      writeArchive({ db, kind: store.kind, layout }, { file, gzipped, taken_at, signal }),
    );
    return { file, taken_at, ...archived };
  } catch (error) {
    if (error instanceof HearsayError || !codeOf(error)) throw error;
    const reason = messageOf(error).replace(/, \w+ '.*/s, "");
    throw (
      diskError(error, name) ??
      invalid(
        "unwritable_file",
        `${name} cannot be written: ${reason}.`,
        "Name a file in a folder that you may write to.",
      )
    );
  }
}

/** A backup and an export differ only in whether they are gzipped. */
export function saveOperation({ gzipped }: { gzipped: boolean }): Operation<typeof FileInput, Saved> {
  return operation({
    permission: "operate",
    remote: false,
    input: FileInput,
    refUse: () => "read",
    run: ({ file }, session) => save(session, file, gzipped),
  });
}
