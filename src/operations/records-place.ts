import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type HearsayError, invalid } from "../core/errors.ts";
import type { Project } from "../domain/project.ts";
import { firstRecord } from "../store/copy.ts";
import { readLayout } from "../store/layout.ts";
import { openStore, storeExists, storeFile } from "../store/store.ts";
import type { Clock } from "../system/clock.ts";
import { STORE_KEY_VARIABLE } from "../system/environment.ts";
import { DATA_FOLDER } from "../system/settings.ts";

// The environment chooses where the records are. These checks keep a slip there from starting a second set of them.

export const WORKFLOW_FILES = {
  github: ".github/workflows/hearsay.yml",
  gitea: ".gitea/workflows/hearsay.yml",
} as const;

const SHORTEST_KEY = 16;
export const MAKE_KEY = "openssl rand -base64 32";

export function requireStrongKey(key: string | undefined): string {
  if (key && key.length >= SHORTEST_KEY) return key;
  throw invalid(
    key ? "weak_store_key" : "missing_store_key",
    `${STORE_KEY_VARIABLE} ${key ? `has fewer than ${SHORTEST_KEY} characters` : "is not set"}.`,
    `Make a key with \`${MAKE_KEY}\`.`,
  );
}

/** Call before opening a SQLite store. A job whose secret is not set would start from nothing, and do everything again. */
export async function requireNoWorkflow(root: string, progress: Project["progress"]): Promise<void> {
  for (const file of Object.values(WORKFLOW_FILES)) {
    if (!(await readFile(join(root, file), "utf8").catch(() => "")).includes(STORE_KEY_VARIABLE)) continue;
    const needed = `${STORE_KEY_VARIABLE} or HEARSAY_DATABASE_URL`;
    if (storeExists(join(root, DATA_FOLDER)))
      return progress({ message: `These are this clone's own records. For those of ${file}, set ${needed}.` });
    throw invalid(
      "missing_store_key",
      `${file} keeps the records outside this clone, and they need ${needed}, which is not set.`,
      `Give it the value of the repository's secret. If that is not set yet, make a key with \`${MAKE_KEY}\`.`,
    );
  }
}

/** Call before starting records in a ref. */
export async function requireRecordsMoved(folder: string, clock: Clock): Promise<void> {
  if (!storeExists(folder)) return;
  const { db, kind, close } = await openStore(folder, clock);
  if (!(await firstRecord({ db, kind, layout: await readLayout() }).finally(close))) return;
  throw invalid(
    "records_not_moved",
    `${STORE_KEY_VARIABLE} is set, but the repository has no records yet, and ${storeFile(folder)} has some.`,
    `Move them with \`hearsay migrate --to ref\`. Or unset ${STORE_KEY_VARIABLE} to go on here, or move that file away to start anew.`,
  );
}

export function needsLastingStore(): HearsayError {
  return invalid(
    "store_in_ref",
    "The records are in a git ref, and a command that never ends would keep them from every job.",
    "Use `hearsay run --once` and the other commands, or move the records to PostgreSQL with `hearsay migrate`.",
  );
}
