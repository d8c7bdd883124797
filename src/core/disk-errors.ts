import { broken, codeOf, HearsayError } from "./errors.ts";

/** Faults of the store or its disk affect every task and source, so the run stops instead of going on to the next. */
export function isStorageFault(error: unknown): boolean {
  return error instanceof HearsayError && /^(disk_|store_|database_)/.test(error.code);
}

export function diskFull(file: string, cause: unknown): HearsayError {
  return broken(
    "disk_full",
    `${file} cannot be written: the disk is full, or a quota or size limit is reached.`,
    "Nothing that was stored is lost. Make room, then run the command again.",
    { cause },
  );
}

export function readOnly(file: string, cause: unknown): HearsayError {
  return broken(
    "store_read_only",
    `${file} cannot be written: it or its folder is read-only.`,
    "Nothing that was stored is lost. Make both writable for this user, then run the command again.",
    { cause },
  );
}

/** Turns a system error that means a full or read-only disk into one with a hint. */
export function diskError(error: unknown, file?: string): HearsayError | undefined {
  const code = codeOf(error) ?? "";
  const path = file ?? (error instanceof Error && "path" in error ? String(error.path) : "A temporary file");
  if (["ENOSPC", "EDQUOT", "EFBIG"].includes(code)) return diskFull(path, error);
  return code === "EROFS" ? readOnly(path, error) : undefined;
}
