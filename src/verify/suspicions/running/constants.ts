import { posix } from "node:path";
import { type Git, splitOnNul } from "../../../system/git/git.ts";
import { ancestors, asLiteral, isThrow, languageOf } from "../../syntax/index.ts";
import { type InspectedPatch, readText } from "../edits.ts";
import { type ChangedFile, listNewNodes } from "./changed-files.ts";
import type { Constants } from "./narrowness.ts";

const DATA_FILE = /\.(json|ya?ml|toml|csv|tsv|txt|dat|ini|properties)$/;
const NOT_DATA =
  /(^|\/)(package(-lock)?\.json|pnpm-lock\.yaml|(pyproject|Cargo)\.toml|\.|docs?\/|change|news|history)/i;

/** The constants that a fix brings, in its code and its data files. */
export async function readConstants(git: Git, patch: InspectedPatch, fix: readonly ChangedFile[]): Promise<Constants> {
  const nodes = fix.flatMap(listNewNodes);
  // The text of an error, or a docstring, recognises no input.
  const literals = nodes
    .flatMap((node) => asLiteral(node) ?? [])
    .filter(({ node }) => node.parent?.type !== "expression_statement" && !ancestors(node).some(isThrow))
    .filter(({ kind, text }) => (kind === "number" ? Number(text) > 2 : kind !== "keyword" && text !== ""));
  const isData = (path: string): boolean => DATA_FILE.test(path) && !NOT_DATA.test(path) && !patch.isTest(path);
  const dataFiles = patch.paths.filter(isData);

  // An entry in a table that the product already had names its subject, as code does. A new table does not.
  const spelled = nodes.filter((node) => node.children.length === 0 || asLiteral(node)).map(({ text }) => text);
  for (const path of dataFiles) {
    spelled.push(
      (await readText(git, patch.base, path)) ? await readText(git, patch.head, path) : posix.basename(path),
    );
  }
  const named = spelled.join("\n").toLowerCase();
  return {
    numbers: literals.filter(({ kind }) => kind === "number").map(({ text }) => Number(text)),
    hasDigits: dataFiles.length > 0 || literals.some(({ text }) => /\d/.test(text)),
    hasAny: dataFiles.length + literals.length > 0,
    names: (text) => (/^\d/.test(text) ? named.split(/\D+/) : named).includes(text.toLowerCase()),
    async knew(text) {
      const { stdout } = await git.try(["grep", "-IiwFlz", "-e", text, patch.base]);
      const users = splitOnNul(stdout.toString()).map((entry) => entry.slice(patch.base.length + 1));
      if (users.some((path) => isData(path) || (languageOf(path) && !patch.isTest(path)))) return true;
      return (await git.listFiles(patch.head)).some((path) => path.split(/[^A-Za-z\d]+/).includes(text));
    },
  };
}
