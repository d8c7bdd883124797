import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Target {
  /** Valid inputs, which between them use all of the format. */
  seeds: readonly string[];
  parse(text: string): unknown;
}

export type Targets = Record<string, Target>;

export const NOW = "2026-10-20T12:00:00.000Z";

export function json(...values: unknown[]): string {
  return values.map((value) => JSON.stringify(value)).join("\n");
}

/** The path of a file that holds `content`, until the next call. */
export function saved(content: string | Buffer): string {
  const path = join(tmpdir(), `fuzz-input-${process.pid}`);
  writeFileSync(path, content);
  return path;
}

export async function drain(items: AsyncIterable<unknown>): Promise<void> {
  for await (const _ of items);
}
