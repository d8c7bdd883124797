import { posix, relative } from "node:path";
import { ignoreHearsayError } from "../../../core/errors.ts";
import { type FileEdit, LESSONS_FOLDER, type Lesson } from "../../../core/records/lesson.ts";
import { parseLesson } from "../../../domain/lessons/parse.ts";
import { decodeKeepingBom } from "../../../domain/lessons/read.ts";
import { POLICY_FOLDER } from "../../../system/policy.ts";
import type { Settings } from "../../../system/settings.ts";
import type { FileSource } from "../../../verify/cases/source.ts";

/** The text of files, by path. Null means that the file does not exist. */
export type Texts = Map<string, string | null>;

export async function readTexts(source: FileSource, paths: readonly string[]): Promise<Texts> {
  const wanted = [...new Set(paths)];
  const contents = await source.read(wanted);
  return new Map(wanted.map((path, index) => [path, contents[index] ? decodeKeepingBom(contents[index]) : null]));
}

export function editedPaths(changes: ReadonlyArray<{ edits: readonly FileEdit[] }>): string[] {
  return [...new Set(changes.flatMap(({ edits }) => edits.map(({ path }) => path)))];
}

/** Undefined for a config outside the project, which no diff can reach. */
export function configPath({ root, configFile }: Settings): string | undefined {
  const path = relative(root, configFile);
  return path.startsWith("../") ? undefined : path;
}

export function isEditable(settings: Settings, path: string): boolean {
  const isPlain = path === posix.normalize(path) && !/[\\\p{Cc}]|\/$|\/\.git(\/|$)/iu.test(path);
  return isPlain && (path.startsWith(`${POLICY_FOLDER}/`) || path === configPath(settings));
}

/** Undefined unless the file is a lesson that loads. */
export function tryParseLesson(path: string, text: string | null): Lesson | undefined {
  if (text === null || !path.startsWith(`${LESSONS_FOLDER}/`) || !/\.ya?ml$/i.test(path)) return undefined;
  try {
    return parseLesson(path, text);
  } catch (error) {
    return ignoreHearsayError(error);
  }
}
