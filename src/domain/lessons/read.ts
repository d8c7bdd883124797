import { HearsayError } from "../../core/errors.ts";
import { LESSONS_FOLDER, type Lesson } from "../../core/records/lesson.ts";
import type { Git } from "../../system/git/git.ts";
import { decodeText } from "../../system/yaml.ts";
import { filesAt, filesOnDisk } from "../../verify/cases/source.ts";
import { parseLesson } from "./parse.ts";

const LESSON_FILE = /\/[^./][^/]*\.ya?ml$/i;

export interface LoadedLesson extends Lesson {
  file: string;
  text: string;
}

export interface BrokenLesson {
  file: string;
  /** Starts with the file and the line. */
  message: string;
  hint: string;
}

export interface LessonFiles {
  lessons: LoadedLesson[];
  broken: BrokenLesson[];
}

export function lessonPath(id: string): string {
  return `${LESSONS_FOLDER}/${id.replace(/[^\p{L}\p{N}._-]+|^\./gu, "-")}.yaml`;
}

/** The lessons on disk or at a commit. A file that does not parse is listed in `broken`, and the rest still load. */
export async function readLessons(
  source: { root: string } | { git: Git; commit: string },
  timeZone?: string,
): Promise<LessonFiles> {
  const reader = "commit" in source ? filesAt(source.git, source.commit) : filesOnDisk(source.root);
  const files = (await reader.list(LESSONS_FOLDER)).filter((path) => LESSON_FILE.test(path));
  // If one file cannot be read, they are read one by one to find out which.
  const together = await reader.read(files).catch(() => undefined);
  const parsed: LoadedLesson[] = [];
  const broken: BrokenLesson[] = [];
  for (const [index, file] of files.entries()) {
    try {
      const content = together ? together[index] : (await reader.read([file]))[0];
      if (content) parsed.push({ ...parseLesson(file, content, timeZone), file, text: decodeKeepingBom(content) });
    } catch (error) {
      if (!(error instanceof HearsayError)) throw error;
      broken.push({ file, message: error.message, hint: error.hint });
    }
  }

  // Of two files with one id, the one that is named after it is the original, and the other a copy.
  const isNamed = ({ file, lesson_id }: LoadedLesson): boolean => file === lessonPath(lesson_id);
  const originals = new Map<string, LoadedLesson>();
  for (const lesson of [...parsed.filter(isNamed), ...parsed.filter((each) => !isNamed(each))]) {
    const twin = originals.get(lesson.lesson_id);
    if (twin) broken.push(repeatedIdError(lesson, twin));
    else originals.set(lesson.lesson_id, lesson);
  }
  return { lessons: parsed.filter((lesson) => originals.get(lesson.lesson_id) === lesson), broken };
}

/** Keeps a UTF-8 byte order mark, so that a diff of this text applies to the file. */
export function decodeKeepingBom(content: Buffer): string {
  return content[0] === 0xef ? content.toString() : decodeText(content);
}

function repeatedIdError({ file, text, lesson_id }: LoadedLesson, twin: LoadedLesson): BrokenLesson {
  const index = text.split("\n").findIndex((line) => /^\s*["']?(lesson_)?id["']?\s*:/.test(line));
  return {
    file,
    message: `${file}:${Math.max(0, index) + 1}: lesson_id: ${lesson_id} is also the id of ${twin.file}`,
    hint: "Give it an id of its own, or remove one of the two files.",
  };
}
