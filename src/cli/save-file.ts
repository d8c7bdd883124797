import { writeFile } from "node:fs/promises";
import { invalid, messageOf } from "../core/errors.ts";

/** Writes the file that `--<flag>` names, if it was given. */
export async function saveFile(
  input: Record<string, unknown>,
  flag: string,
  render: () => Promise<string>,
): Promise<void> {
  const file = input[flag];
  if (typeof file !== "string") return;
  await writeFile(file, await render()).catch((error: unknown) => {
    throw invalid(
      "unwritable_file",
      `Cannot write ${file}: ${messageOf(error)}`,
      `Give --${flag} a file in a folder that exists.`,
    );
  });
}
