import { execFile } from "node:child_process";
import { mkdir, readdir, readFile, rm, rmdir, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { codeOf } from "../core/errors.ts";
import { hasExited, processId } from "./host.ts";
import { newId } from "./ids.ts";
import { removeScratch } from "./scratch.ts";
import { writeWhole } from "./whole-file.ts";

const MAX_BYTES = 5 * 2 ** 30;
/** A process of another machine or container cannot be seen to exit, so its loans end after this long. */
const LONGEST_LOAN_MS = 24 * 3_600_000;
const RECORD = "entry.json";
const LOANS = "loans";

export interface CachedFolder<Label> {
  dir: string;
  label: Label;
  bytes: number;
  expiresAt: number;
}

/**
 * A cache of folders that never change once they are written, shared between processes. A folder is read only while it
 * is borrowed, and is not evicted until it is returned. It only saves time, so a folder that cannot be kept is dropped.
 */
export class FolderCache<Label> {
  readonly #dir: string;
  readonly #maxBytes: number;
  readonly #loans: string[] = [];

  constructor(dir: string, maxBytes = MAX_BYTES) {
    this.#dir = dir;
    this.#maxBytes = maxBytes;
  }

  /** Borrows the most recently used folder whose label `fits`. */
  async borrow(fits: (label: Label) => Promise<boolean>): Promise<CachedFolder<Label> | undefined> {
    for (const { folder } of await this.#list()) {
      if (!folder || folder.expiresAt < Date.now() || !(await fits(folder.label))) continue;
      if (await this.#lend(folder.dir)) return folder;
    }
    return undefined;
  }

  /** Borrows a new folder, which `fill` writes and labels. Others find it only once it is whole. */
  async add(expiresAt: number, fill: (dir: string) => Promise<Label>): Promise<CachedFolder<Label> | undefined> {
    const dir = join(this.#dir, newId(processId()));
    try {
      await mkdir(join(dir, LOANS), { recursive: true, mode: 0o700 });
      await this.#lend(dir);
      const record = { label: await fill(dir), bytes: await measure(dir), expiresAt };
      await writeWhole(join(dir, RECORD), [JSON.stringify(record)]);
      await this.#trim();
      return { ...record, dir };
    } catch {
      await removeScratch(dir).catch(() => {});
      return undefined;
    }
  }

  async returnAll(): Promise<void> {
    for (const loan of this.#loans.splice(0)) await rm(loan, { force: true });
  }

  async #lend(dir: string): Promise<boolean> {
    const loan = join(dir, LOANS, newId(processId()));
    try {
      await writeFile(loan, "");
      this.#loans.push(loan);
      return true;
    } catch {
      return false;
    }
  }

  /** The most recently used come first. `folder` is missing for one that is being written, or that a crash left. */
  async #list(): Promise<Array<{ name: string; folder?: CachedFolder<Label> }>> {
    const read = async (name: string) => {
      const dir = join(this.#dir, name);
      try {
        const folder: CachedFolder<Label> = { ...JSON.parse(await readFile(join(dir, RECORD), "utf8")), dir };
        return { name, folder, usedAt: (await stat(join(dir, LOANS))).mtimeMs };
      } catch {
        return { name, usedAt: 0 };
      }
    };
    const found = await Promise.all((await readdir(this.#dir).catch(() => [])).map(read));
    return found.sort((a, b) => b.usedAt - a.usedAt);
  }

  async #trim(): Promise<void> {
    const entries = await this.#list();
    let total = entries.reduce((sum, { folder }) => sum + (folder?.bytes ?? 0), 0);
    for (const { name, folder } of entries.toReversed()) {
      const isSpare = folder
        ? folder.expiresAt < Date.now() || total > this.#maxBytes
        : await isAbandoned(this.#dir, name);
      if (isSpare && (await evict(join(this.#dir, name)))) total -= folder?.bytes ?? 0;
    }
  }
}

/** Removes a folder unless it is borrowed. `rmdir` fails if there is a loan, and once it succeeds none can be made. */
async function evict(dir: string): Promise<boolean> {
  const loans = join(dir, LOANS);
  try {
    for (const name of await readdir(loans)) if (await isAbandoned(loans, name)) await rm(join(loans, name));
    await rmdir(loans);
  } catch (error) {
    if (codeOf(error) !== "ENOENT" || (await stat(loans).catch(() => undefined))) return false;
  }
  await removeScratch(dir).catch(() => {});
  return true;
}

/** `name` begins with the id of the process that made it. */
async function isAbandoned(dir: string, name: string): Promise<boolean> {
  const made = await stat(join(dir, name)).catch(() => undefined);
  return hasExited(name.split("-")[0] ?? "") || (made?.mtimeMs ?? 0) < Date.now() - LONGEST_LOAN_MS;
}

async function measure(dir: string): Promise<number> {
  return Number.parseInt((await promisify(execFile)("du", ["-sk", dir])).stdout, 10) * 1024;
}
