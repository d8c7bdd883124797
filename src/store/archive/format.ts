import { z } from "zod";
import { Instant } from "../../core/records/common.ts";
import type { Cell } from "../copy.ts";

// JSON Lines: a header, one line for each row, and a checksum. A backup is the same, gzipped. `format` is the store's, so
// a later Hearsay loads the rows into a store of that format, and migrates it.
export const Header = z.object({ hearsay_export: z.literal(1), format: z.int().min(1), taken_at: Instant });
export type Header = z.infer<typeof Header>;

const EncodedCell = z.union([z.string(), z.number(), z.null(), z.strictObject({ base64: z.string() })]);
export const Row = z.strictObject({ hearsay_table: z.string(), row: z.record(z.string(), EncodedCell) });

/** The SHA-256 of every byte before its line. */
export const Checksum = z.strictObject({ sha256: z.string() });

/** It also matches an export that is damaged or reformatted, so that its rows are never read as feedback. */
export const LOOKS_LIKE_ARCHIVE: RegExp = /[{,]\s*"hearsay_(export|table)"\s*:/;

export function encodeCell(cell: Cell): z.infer<typeof EncodedCell> {
  return cell instanceof Uint8Array ? { base64: Buffer.from(cell).toString("base64") } : cell;
}

export function decodeCell(value: z.infer<typeof EncodedCell>): Cell {
  return typeof value === "object" && value !== null ? new Uint8Array(Buffer.from(value.base64, "base64")) : value;
}
