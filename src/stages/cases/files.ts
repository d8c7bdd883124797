import { lstat, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { z } from "zod";
import { CASES_FOLDER } from "../../core/cases/case.ts";
import { blocked, codeOf, HearsayError, invalid, messageOf, refused } from "../../core/errors.ts";
import { newId } from "../../system/ids.ts";
import { decode, parseYaml } from "../../system/yaml.ts";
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
    const text = decode(content);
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

/** Refuses a path that passes through a link, which could lead out of the checkout. */
export async function refuseLinks(root: string, file: string): Promise<void> {
  for (let path = file; path !== "."; path = posix.dirname(path)) {
    const facts = await lstat(join(root, path)).catch(() => undefined);
    if (facts?.isSymbolicLink())
      throw invalid("unsafe_path", `${path} is a link, and nothing is written through one.`, "Replace the link.");
  }
}

async function write(root: string, file: string, put: (path: string) => Promise<void>): Promise<void> {
  await refuseLinks(root, file);
  const path = join(root, file);
  try {
    await mkdir(dirname(path), { recursive: true });
    await put(path);
  } catch (error) {
    if (codeOf(error) === "EEXIST")
      throw refused("file_exists", `${file} cannot be made: a file is in its way.`, "Move that, or choose another id.");
    throw blocked("unwritable_file", `${file} cannot be written: ${messageOf(error)}`, "Check its permissions.");
  }
}

/** Never overwrites. */
export function createFile(root: string, file: string, content: string): Promise<void> {
  return write(root, file, (path) => writeFile(path, content, { flag: "wx" }));
}

/** A crash leaves the old content or the new, never a part. */
export function replaceFile(root: string, file: string, content: string | Uint8Array): Promise<void> {
  return write(root, file, async (path) => {
    const spare = join(dirname(path), newId(".hearsay"));
    try {
      await writeFile(spare, content, { flag: "wx" });
      await rename(spare, path);
    } finally {
      await rm(spare, { force: true });
    }
  });
}

/** The old file goes only once the new one is there. */
export async function moveFile(root: string, from: string, to: string, content: string): Promise<void> {
  await refuseLinks(root, from);
  await createFile(root, to, content);
  await rm(join(root, from));
}
