import { posix } from "node:path";
import { z } from "zod";
import { CASES_FOLDER } from "../../core/cases/case.ts";
import { ignoreHearsayError, invalid } from "../../core/errors.ts";
import { decodeText, parseYaml } from "../../system/yaml.ts";
import { filesOnDisk } from "../../verify/cases/source.ts";

/** `verify` reads neither of these, so what is in them may be unfinished. */
export const DRAFTS_FOLDER = "hearsay/drafts";
export const REJECTED_FOLDER = "hearsay/rejected";

const LenientText = z.string().optional().catch(undefined);
const CaseSummary = z.object({
  id: LenientText,
  scenario: LenientText,
  priority: LenientText,
  status: LenientText,
  admitted: z.unknown().optional(),
});

/** A case or draft on disk, as far as it can be read, so that a broken one can still be shown or rejected. */
export interface CaseFile extends z.infer<typeof CaseSummary> {
  id: string;
  file: string;
  text: string;
}

export async function readCaseFiles(root: string, folders = [DRAFTS_FOLDER, CASES_FOLDER]): Promise<CaseFile[]> {
  const disk = filesOnDisk(root);
  const listed = await Promise.all(folders.map((folder) => disk.list(folder)));
  const files = listed.flat().filter((path) => /^[^.].*\.ya?ml$/i.test(posix.basename(path)));
  const contents = await disk.read(files);
  return files.flatMap((file, index) => {
    const content = contents[index];
    if (!content) return [];
    const text = decodeText(content);
    const summary = parseSummary(file, text);
    return { ...summary, id: summary?.id ?? posix.parse(file).name, file, text };
  });
}

function parseSummary(name: string, content: string): z.infer<typeof CaseSummary> | undefined {
  try {
    return parseYaml(CaseSummary, { name, content, errorCode: "invalid_case" });
  } catch (error) {
    return ignoreHearsayError(error);
  }
}

export function isDraftFile({ file, status = "draft", admitted }: CaseFile): boolean {
  return file.startsWith(DRAFTS_FOLDER) || status === "draft" || admitted === undefined;
}

/** Upper and lower case count as the same, because they do on some file systems. */
export function findFileWithId(files: readonly CaseFile[], id: string): CaseFile | undefined {
  return files.find((file) => file.id.toLowerCase() === id.toLowerCase());
}

export function refuseRepeatedId(id: string, others: readonly CaseFile[], hint: string): void {
  const twin = findFileWithId(others, id);
  if (twin) throw invalid("repeated_id", `${id} is already the id of ${twin.file}.`, hint);
}
