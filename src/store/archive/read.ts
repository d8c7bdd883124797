import { createHash } from "node:crypto";
import { blocked, codeOf, HearsayError, invalid, messageOf } from "../../core/errors.ts";
import type { Clock } from "../../system/clock.ts";
import { withScratch } from "../../system/scratch.ts";
import { type Batch, writeTables } from "../copy.ts";
import { createAtFormat, readLayout, type TableLayout } from "../layout.ts";
import { FORMAT } from "../migrate.ts";
import { openStore, type Store, storeFile } from "../store.ts";
import { Checksum, decodeCell, Header, Row } from "./format.ts";
import { isArchive, linesOf } from "./lines.ts";

const BATCH = { rows: 500, bytes: 2_000_000 };

export interface ArchiveFile {
  path: string;
  /** As the user typed it. */
  name: string;
}

/** A backup or an export, as a temporary store of today's format. */
export interface Unpacked {
  store: Store;
  taken_at: string;
}

/** Checks the whole file before `use` is called, so that a faulty one changes nothing. */
export async function withArchive<Result>(
  file: ArchiveFile,
  { clock, signal }: { clock: Clock; signal: AbortSignal },
  use: (unpacked: Unpacked) => Promise<Result>,
): Promise<Result> {
  return withScratch(async (scratch) => {
    const { taken_at } = await unpackArchive(file, scratch, signal);
    const store = await openStore(scratch, clock);
    return await use({ store, taken_at }).finally(() => store.close());
  });
}

/** Makes a SQLite store of the archive's own format in `folder`. */
export async function unpackArchive(file: ArchiveFile, folder: string, signal: AbortSignal): Promise<Header> {
  try {
    const header = await verifyChecksum(file, signal);
    await load(file, header.format, storeFile(folder), signal);
    return header;
  } catch (error) {
    signal.throwIfAborted();
    throw refusal(file, error);
  }
}

function refusal({ name }: ArchiveFile, error: unknown): HearsayError {
  if (error instanceof HearsayError) return error;
  const code = codeOf(error) ?? "";
  if (/^E[A-Z]+$/.test(code))
    return invalid("unreadable_file", `${name} cannot be read: ${messageOf(error)}`, "Check its path and permissions.");
  return invalid(
    "damaged_backup",
    `${name} is cut or altered: ${messageOf(error)}.`,
    "Nothing was changed. Copy the file again, or use another one.",
  );
}

/** Undefined for what is not JSON. The parser's own message would quote someone's report. */
function parseLine(line: Buffer): unknown {
  try {
    return JSON.parse(line.toString());
  } catch {
    return undefined;
  }
}

async function verifyChecksum({ path, name }: ArchiveFile, signal: AbortSignal): Promise<Header> {
  const hash = createHash("sha256");
  let first: Buffer | undefined;
  let last: Buffer | undefined;
  for await (const line of linesOf(path)) {
    signal.throwIfAborted();
    if (last) hash.update(last);
    else if (!(await isArchive(path))) break;
    first ??= line;
    last = line;
  }
  if (!first || !last) {
    throw invalid(
      "not_a_backup",
      `${name} is not a Hearsay backup or export.`,
      "Nothing was changed. Name a file that `hearsay backup` or `hearsay export` wrote.",
    );
  }
  const checksum = Checksum.safeParse(parseLine(last)).data;
  if (!checksum || !last.toString().endsWith("\n")) throw new Error("it does not end with its checksum");
  if (checksum.sha256 !== hash.digest("hex")) throw new Error("its checksum does not match");
  const header = Header.safeParse(parseLine(first)).data;
  if (!header) throw new Error("its first line is no header");
  if (header.format <= FORMAT) return header;
  throw blocked(
    "backup_too_new",
    `${name} has format ${header.format}, and this Hearsay reads up to ${FORMAT}.`,
    "Upgrade Hearsay. Nothing was changed.",
  );
}

async function load({ path }: ArchiveFile, format: number, target: string, signal: AbortSignal): Promise<void> {
  const layout = await readLayout(format);
  const db = await createAtFormat(target, format);
  try {
    await db
      .transaction()
      .execute((tx) => writeTables({ db: tx, kind: "sqlite", layout }, batchesOf(path, layout, signal)));
  } finally {
    await db.destroy();
  }
}

async function* batchesOf(path: string, layout: TableLayout[], signal: AbortSignal): AsyncGenerator<Batch> {
  const tables = new Map(layout.map((table) => [table.name, table]));
  let batch: Batch | undefined;
  let [number, bytes] = [0, 0];
  let hasChecksum = false;
  for await (const line of linesOf(path)) {
    if (++number === 1) continue;
    const value = parseLine(line);
    const entry = Row.safeParse(value).data;
    hasChecksum = !entry && Checksum.safeParse(value).success;
    if (hasChecksum) continue;
    const table = entry && tables.get(entry.hearsay_table);
    if (!entry || !table || Object.keys(entry.row).join() !== table.columns.join())
      throw new Error(`line ${number} is no row of this format`);
    if (batch?.table !== table || batch.rows.length >= BATCH.rows || bytes >= BATCH.bytes) {
      signal.throwIfAborted();
      if (batch) yield batch;
      batch = { table, rows: [] };
      bytes = 0;
    }
    batch.rows.push(Object.values(entry.row).map(decodeCell));
    bytes += line.length;
  }
  if (!hasChecksum) throw new Error("it changed while it was read");
  if (batch) yield batch;
}
