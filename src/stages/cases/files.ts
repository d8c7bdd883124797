import { posix } from "node:path";
import { z } from "zod";
import { CASES_FOLDER } from "../../core/cases/case.ts";
import { HearsayError, invalid } from "../../core/errors.ts";
import { decodeText, parseYaml } from "../../system/yaml.ts";
import { filesOnDisk } from "../../verify/cases/source.ts";

/** `verify` reads neither of these, so what is in them may be unfinished. */
export const DRAFTS_FOLDER = "hearsay/drafts";
export const REJECTED_FOLDER = "hearsay/rejected";

const Loose = z.string().optional().catch(undefined);
const Heading = z.object({
  id: Loose,
  scenario: Loose,
  priority: Loose,
  status: Loose,
  admitted: z.unknown().optional(),
});

/** A case or draft on disk, as far as it can be read. The gate has to find a broken one too. */
export interface CaseFile extends z.infer<typeof Heading> {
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
    const heading = headingOf(file, text);
    return { ...heading, id: heading.id ?? posix.parse(file).name, file, text };
  });
}

function headingOf(name: string, content: string): z.infer<typeof Heading> {
  try {
    return parseYaml(Heading, { name, content, errorCode: "invalid_case" });
  } catch (error) {
    if (error instanceof HearsayError) return Heading.parse({});
    throw error;
  }
}

export function isDraftFile({ file, status = "draft", admitted }: CaseFile): boolean {
  return file.startsWith(DRAFTS_FOLDER) || status === "draft" || admitted === undefined;
}

/** Case is ignored, because the file system that holds `<id>.yaml` may ignore it. */
export function refuseRepeatedId(id: string, others: readonly CaseFile[], hint: string): void {
  const twin = others.find((other) => other.id.toLowerCase() === id.toLowerCase());
  if (twin) throw invalid("repeated_id", `${id} is already the id of ${twin.file}.`, hint);
}
