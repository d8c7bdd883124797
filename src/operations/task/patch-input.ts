import { readFile, stat } from "node:fs/promises";
import { z } from "zod";
import { invalid, messageOf } from "../../core/errors.ts";
import { Text } from "../operation.ts";

const PATCH_LENGTH = 500_000;
const TOO_LONG = `expected at most ${PATCH_LENGTH.toLocaleString("en-US")} characters`;

export const PATCH_FIELDS = {
  /** Not trimmed: a diff's last line may be a space. */
  patch: z.string().min(1, "expected a unified diff").max(PATCH_LENGTH, TOO_LONG).optional(),
  patch_file: Text.optional(),
};

/** The diff that a caller gave, as text or as a file. */
export async function readPatch(input: { patch?: string; patch_file?: string }): Promise<string | undefined> {
  const { patch, patch_file } = input;
  if (patch_file === undefined) return patch;
  try {
    if ((await stat(patch_file)).size > PATCH_LENGTH) throw new RangeError(TOO_LONG);
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(patch_file));
  } catch (error) {
    throw invalid(
      "bad_patch",
      `${patch_file} cannot be read as a patch: ${messageOf(error)}`,
      "Name a unified diff in UTF-8, or submit from a workspace.",
    );
  }
}
