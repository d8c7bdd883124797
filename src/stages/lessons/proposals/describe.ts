import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isAdmitted } from "../../../core/cases/case.ts";
import { ignoreHearsayError } from "../../../core/errors.ts";
import type { FileEdit, LessonProposal } from "../../../core/records/lesson.ts";
import { parseCaseCheck } from "../../../domain/lessons/parse.ts";
import { inScope } from "../../../domain/lessons/scope.ts";
import type { Project } from "../../../domain/project.ts";
import { Git } from "../../../system/git/git.ts";
import { withScratch } from "../../../system/scratch.ts";
import { Coverage } from "../../../verify/cases/coverage.ts";
import { type LoadedCase, loadCases } from "../../../verify/cases/load.ts";
import { filesOnDisk } from "../../../verify/cases/source.ts";
import { tryParseLesson } from "./files.ts";
import { findOwnerConcerns, formatOwners } from "./needs-owner.ts";

export type Description = Pick<LessonProposal, "edits" | "diff" | "cases" | "needs_owner" | "owner">;

/** Empty while any case file is broken. `verify` names that file, and runs no case either. */
export async function casesOnDisk(root: string): Promise<LoadedCase[]> {
  return (await loadCases(filesOnDisk(root)).catch(ignoreHearsayError)) ?? [];
}

function diffTexts(before: string | null, after: string | null): Promise<string> {
  return withScratch(async (dir) => {
    await writeFile(join(dir, "a"), before ?? "");
    await writeFile(join(dir, "b"), after ?? "");
    const git = new Git(dir, { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", GIT_DIFF_OPTS: "-u3" });
    const { stdout } = await git.try(["diff", "--no-index", "--no-color", "--no-ext-diff", "--text", "a", "b"]);
    return stdout.toString().match(/^@@ [\s\S]*/m)?.[0] ?? "";
  });
}

async function formatDiff({ path, before, after }: FileEdit): Promise<string> {
  const name = (side: string): string => (/[" ]/.test(path) ? JSON.stringify(`${side}/${path}`) : `${side}/${path}`);
  const mode = before === null ? "new file mode 100644\n" : after === null ? "deleted file mode 100644\n" : "";
  const sides = `--- ${before === null ? "/dev/null" : name("a")}\n+++ ${after === null ? "/dev/null" : name("b")}\n`;
  const hunks = await diffTexts(before, after);
  return `diff --git ${name("a")} ${name("b")}\n${mode}${hunks && sides + hunks}`;
}

/** Each admitted case, with the files that it covers. */
async function coveredFiles(project: Project): Promise<Map<LoadedCase, string[]>> {
  const cases = await casesOnDisk(project.root);
  const covered = new Map(cases.map((each): [LoadedCase, string[]] => [each, []]));
  if (cases.length === 0) return covered;
  const coverage = new Coverage<LoadedCase>();
  for (const each of cases.filter(isAdmitted)) for (const pattern of each.covers) coverage.add(each, pattern);
  const files = (await project.git.ask(["ls-files", "-z"]))?.split("\0") ?? [];
  for (const file of files) for (const owner of coverage.ownersOf(file)) covered.get(owner)?.push(file);
  return covered;
}

/** Returns a function that gives the diff, affected cases and owner of some edits. It reads the cases once. */
export function editDescriber(project: Project): (edits: FileEdit[]) => Promise<Description> {
  let covered: ReturnType<typeof coveredFiles> | undefined;
  return async (edits) => {
    covered ??= coveredFiles(project);
    const lessons = edits.flatMap(({ path, before, after }) =>
      [before, after].flatMap((text) => tryParseLesson(path, text) ?? []),
    );
    const named = lessons.flatMap(({ verification }) => parseCaseCheck(verification) ?? []);
    const touched = [...(await covered)].filter(
      ([{ file, scenario = "" }, files]) =>
        edits.some(({ path }) => path === file) ||
        (files.length > 0 && lessons.some((lesson) => inScope(lesson, { files, text: scenario }))),
    );
    const { needs_owner, lessonOwner } = findOwnerConcerns(project, edits);
    const owner = needs_owner.length > 0 ? lessonOwner : lessons[0]?.owner;
    return {
      edits,
      diff: (await Promise.all(edits.map(formatDiff))).join(""),
      cases: [...new Set([...named, ...touched.map(([{ id }]) => id)])].sort(),
      needs_owner,
      owner: owner || formatOwners(project),
    };
  };
}
