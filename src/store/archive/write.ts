import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { writeWhole } from "../../system/whole-file.ts";
import { type Batch, readTables, type Side } from "../copy.ts";
import type { RowCounts } from "../copy-checked.ts";
import { FORMAT } from "../migrate.ts";
import { encodeCell, type Header } from "./format.ts";

export interface ArchiveRequest {
  file: string;
  gzipped: boolean;
  taken_at: string;
  signal: AbortSignal;
}

export interface Archived {
  bytes: number;
  records: RowCounts;
}

/** Some whole lines of an archive. The first and the last part have no `batch`. */
interface Part {
  text: string;
  batch?: Batch;
}

export async function* archiveParts(source: Side, taken_at: string, signal?: AbortSignal): AsyncGenerator<Part> {
  const hash = createHash("sha256");
  const hashed = (lines: object[]): string => {
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join("");
    hash.update(text);
    return text;
  };
  yield { text: hashed([{ hearsay_export: 1, format: FORMAT, taken_at } satisfies Header]) };
  for await (const batch of readTables(source, signal)) {
    const { table, rows } = batch;
    const lines = rows.map((cells) => ({
      hearsay_table: table.name,
      row: Object.fromEntries(table.columns.map((column, at) => [column, encodeCell(cells[at] ?? null)])),
    }));
    yield { text: hashed(lines), batch };
  }
  yield { text: `${JSON.stringify({ sha256: hash.digest("hex") })}\n` };
}

/** Gzip members that follow each other read as one stream. */
export function compressPart(text: string): Promise<Buffer> {
  return promisify(gzip)(text, { level: 3 });
}

/** Writes all that `source` holds to a file that only its owner can read. */
export async function writeArchive(
  source: Side,
  { file, gzipped, taken_at, signal }: ArchiveRequest,
): Promise<Archived> {
  const records: RowCounts = {};
  async function* chunks(): AsyncGenerator<string | Buffer> {
    for await (const { text, batch } of archiveParts(source, taken_at, signal)) {
      if (batch) records[batch.table.name] = (records[batch.table.name] ?? 0) + batch.rows.length;
      yield gzipped ? compressPart(text) : text;
    }
  }
  return { bytes: await writeWhole(file, chunks()), records };
}
