import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { writeWhole } from "../../system/whole-file.ts";
import { readTables, type Side } from "../copy.ts";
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

/** Writes all that `source` holds to a file that only its owner can read. */
export async function writeArchive(
  source: Side,
  { file, gzipped, taken_at, signal }: ArchiveRequest,
): Promise<Archived> {
  const records: RowCounts = {};
  const hash = createHash("sha256");
  const hashed = (lines: object[]): string => {
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join("");
    hash.update(text);
    return text;
  };
  // Gzip members that follow each other read as one stream.
  const packed = async (text: string): Promise<string | Buffer> =>
    gzipped ? promisify(gzip)(text, { level: 3 }) : text;

  async function* chunks(): AsyncGenerator<string | Buffer> {
    yield packed(hashed([{ hearsay_export: 1, format: FORMAT, taken_at } satisfies Header]));
    for await (const { table, rows } of readTables(source, signal)) {
      records[table.name] = (records[table.name] ?? 0) + rows.length;
      const lines = rows.map((cells) => ({
        hearsay_table: table.name,
        row: Object.fromEntries(table.columns.map((column, at) => [column, encodeCell(cells[at] ?? null)])),
      }));
      yield packed(hashed(lines));
    }
    yield packed(`${JSON.stringify({ sha256: hash.digest("hex") })}\n`);
  }
  return { bytes: await writeWhole(file, chunks()), records };
}
