import { open } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { Entry as ZipEntry, ZipFile } from "yauzl";
import { type HearsayError, invalid, messageOf } from "../../core/errors.ts";
import { MEGABYTE, ZIP_LIMITS } from "./limits.ts";

const SIGNATURE = "PK\x03\x04";

/** A ZIP whose files are read into memory one at a time. Nothing is written to disk, so no path in it can do harm. */
export interface Archive {
  /** The path as the user typed it. */
  name: string;
  /** The unpacked size of each file, by its path. */
  sizes: ReadonlyMap<string, number>;
  read(path: string): Promise<string>;
  close(): void;
}

/** False also for what cannot be opened: the reader of text files explains why. */
export async function isZip(path: string): Promise<boolean> {
  const file = await open(path).catch(() => undefined);
  const start = await file?.read(Buffer.alloc(SIGNATURE.length), 0, SIGNATURE.length, 0).catch(() => undefined);
  await file?.close();
  return start?.buffer.toString("latin1") === SIGNATURE;
}

/** Checks the sizes that the ZIP declares before unpacking anything. A file that outgrows its own fails as it is read. */
export async function openArchive(path: string, name: string): Promise<Archive> {
  const { default: yauzl } = await import("yauzl");
  const refuse = (error: unknown): never => {
    throw invalid("zip_broken", `${name} cannot be unpacked: ${messageOf(error)}`, "Download or export it again.");
  };
  // Slack writes names in UTF-8 without always marking them so.
  const zip = await yauzl.openPromise(path, { autoClose: false, decodeStrings: false }).catch(refuse);
  try {
    if (zip.entryCount > ZIP_LIMITS.files) throw tooLarge(name, `more than ${ZIP_LIMITS.files} files`);
    const entries = await listEntries(zip).catch(refuse);
    checkSizes([...entries.values()], name);
    return {
      name,
      sizes: new Map([...entries].map(([inner, entry]) => [inner, entry.uncompressedSize])),
      async read(inner) {
        const entry = entries.get(inner);
        if (!entry) return "";
        if (entry.uncompressedSize > ZIP_LIMITS.fileBytes) {
          throw tooLarge(name, `a file of more than ${ZIP_LIMITS.fileBytes / MEGABYTE} MB`);
        }
        return new TextDecoder().decode(await zip.openReadStreamPromise(entry).then(buffer).catch(refuse));
      },
      close: () => zip.close(),
    };
  } catch (error) {
    zip.close();
    throw error;
  }
}

async function listEntries(zip: ZipFile): Promise<Map<string, ZipEntry>> {
  const entries = new Map<string, ZipEntry>();
  for await (const entry of zip.eachEntry()) {
    const path = entry.fileNameRaw.toString().replaceAll("\\", "/").normalize();
    if (!path.startsWith("__MACOSX/")) entries.set(path, entry);
  }
  return entries;
}

function checkSizes(entries: ZipEntry[], name: string): void {
  const unpacked = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  const packed = entries.reduce((sum, entry) => sum + entry.compressedSize, 0);
  if (unpacked > ZIP_LIMITS.bytes) throw tooLarge(name, `more than ${ZIP_LIMITS.bytes / MEGABYTE} MB unpacked`);
  if (unpacked > Math.max(ZIP_LIMITS.bytesAtAnyRatio, packed * ZIP_LIMITS.ratio)) {
    throw tooLarge(name, `more than ${ZIP_LIMITS.ratio} times its own size`);
  }
}

export function tooLarge(name: string, what: string): HearsayError {
  return invalid("file_too_large", `${name} holds ${what}`, "Export a shorter period, or save a sheet as CSV.");
}
