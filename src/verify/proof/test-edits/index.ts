import { type FileLine, parseDiff } from "../../../core/parse/diff.ts";
import type { Git } from "../../../system/git/git.ts";
import { languageOf, parse } from "../../syntax/index.ts";
import type { TestRef } from "../results.ts";
import { type Declaration, findDeclaration, listDeclarations } from "./declarations.ts";
import { readTestCode, type TestCode } from "./test-code.ts";

/** Lines that a patch removes or adds in one place. */
export interface Edit {
  file: string;
  /** The nearest line above that is not indented, such as the name of a snapshot. */
  heading: string;
  /** The number of the old line at which it starts. */
  line: number;
  removed: FileLine[];
  added: FileLine[];
}

/** How a patch changes the text of a suite's tests. */
export interface TestEdits {
  edits: Edit[];
  /** Undefined if the test's file is in a language that cannot be parsed, or its name is nowhere in it. */
  oldCode(test: TestRef): TestCode | undefined;
  newCode(test: TestRef): TestCode | undefined;
  /** Whether the test's own code is known to differ. */
  isEdited(test: TestRef): boolean;
}

/** `base` has the fix and the old tests, so that it differs from `head` only in tests. Those of `files` can be looked up. */
export async function readTestEdits(
  git: Git,
  { base, head }: { base: string; head: string },
  files: readonly string[],
): Promise<TestEdits> {
  const read = new Set(base === head ? [] : files);
  const [oldCode, newCode] = [await readTests(git, base, read), await readTests(git, head, read)];
  return {
    edits: listEdits(await git.run(["diff-tree", "-r", "-p", "-U0", "--no-renames", base, head])),
    oldCode,
    newCode,
    isEdited: (test) => oldCode(test)?.declaration.node.text !== newCode(test)?.declaration.node.text,
  };
}

function listEdits(diff: string): Edit[] {
  const edits: Edit[] = [];
  let file = "";
  for (const entry of parseDiff(diff)) {
    if (entry.kind === "file") file = entry.path;
    if (entry.kind === "hunk")
      edits.push({ file, heading: entry.heading, line: entry.removed.from, removed: [], added: [] });
    if (entry.kind === "removed" || entry.kind === "added") edits.at(-1)?.[entry.kind].push(entry);
  }
  return edits;
}

async function readTests(git: Git, commit: string, files: Iterable<string>): Promise<TestEdits["oldCode"]> {
  const declarations = new Map<string, Declaration[]>();
  for (const file of files) {
    const root = languageOf(file) && (await parse(file, (await git.readFile(commit, file)) ?? ""));
    if (root) declarations.set(file, listDeclarations(root, languageOf(file)));
  }
  // The rows of a table share one declaration, and so one object.
  const codes = new Map<Declaration, TestCode>();
  const byId = new Map<string, Declaration | undefined>();
  return ({ id, file, name }) => {
    const nth = Number(id.slice(`${file} > ${name}`.length).match(/\d+/)?.[0] ?? 1);
    if (!byId.has(id)) byId.set(id, findDeclaration(declarations.get(file) ?? [], name, nth));
    const declaration = byId.get(id);
    if (declaration && !codes.has(declaration)) codes.set(declaration, readTestCode(declaration));
    return declaration && codes.get(declaration);
  };
}
