import { createHash } from "node:crypto";
import { broken } from "../core/errors.ts";
import { type Batch, readTables, type Side, writeTables } from "./copy.ts";

/** How many rows each table has. Empty ones are left out. */
export type RowCounts = Record<string, number>;

/** Sums up rows in a way that does not depend on their order, which differs between databases. */
class Tally {
  readonly counts: RowCounts = {};
  readonly sums: Record<string, bigint> = {};

  add({ table: { name }, rows }: Batch): void {
    let sum = this.sums[name] ?? 0n;
    for (const row of rows) {
      const hash = createHash("sha256");
      for (const cell of row) {
        if (cell === null || typeof cell === "number") hash.update(`${cell};`);
        else hash.update(`${cell.length}:`).update(cell);
      }
      sum += hash.digest().readBigUInt64BE();
    }
    this.sums[name] = sum;
    this.counts[name] = (this.counts[name] ?? 0) + rows.length;
  }
}

/** Copies every row, then reads them all back. It throws, and so rolls `target` back, unless they are the same. */
export async function copyChecked(source: Side, target: Side, signal: AbortSignal): Promise<RowCounts> {
  const sent = new Tally();
  async function* counted(): AsyncGenerator<Batch> {
    for await (const batch of readTables(source, signal)) {
      sent.add(batch);
      yield batch;
    }
  }
  await writeTables(target, counted());
  const arrived = new Tally();
  for await (const batch of readTables(target, signal)) arrived.add(batch);
  const differing = target.layout.find(({ name }) => sent.sums[name] !== arrived.sums[name]);
  if (!differing) return sent.counts;
  throw broken(
    "copy_differs",
    `The table ${differing.name} did not read back as it was written.`,
    "Nothing was changed. A PostgreSQL database has to have the encoding UTF8; otherwise report it as a bug.",
  );
}
