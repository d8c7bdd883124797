import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type ReadOptions, readFeedbackFile } from "../../src/adapters/files/index.ts";

export async function readPath(path: string, options: Partial<ReadOptions> = {}) {
  const rows = [];
  let encoding: string | undefined;
  const onEncoding = (used: string) => {
    encoding = used;
  };
  for await (const row of readFeedbackFile(path, { name: "f", timezone: "UTC", onEncoding, ...options }))
    rows.push(row);
  const items = rows.flatMap((row) => (row.type === "item" ? [row.item] : []));
  return {
    rows,
    encoding,
    items,
    bodies: items.map((item) => item.body),
    rejected: rows.flatMap((row) => (row.type === "rejected" ? [`${row.where}: ${row.reason}`] : [])),
    skipped: rows.filter((row) => row.type === "skipped").length,
  };
}

/** Saves the content under a name that tells nothing, and reads it. */
export async function read(content: string | Buffer, options: Partial<ReadOptions> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "hearsay-files-"));
  try {
    writeFileSync(join(folder, "export"), content);
    return await readPath(join(folder, "export"), options);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const jsonLines = (rows: unknown[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
