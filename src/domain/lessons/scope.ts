import { posix } from "node:path";
import { stemmer } from "stemmer";
import type { Lesson } from "../../core/records/lesson.ts";
import { globMatcher } from "../../system/path-scope.ts";

const EVERYWHERE = /^(\.|\*|\*\*|all|any|global|every(thing|where)|(the )?(whole |entire )?(project|repo(sitory)?))$/i;
const FILLER = new Set(
  `the and any all anything everything every that this with for from which where when what into are not code file
  files change changes touch touches touching src lib app test tests index main`
    .split(/\s+/)
    .map(stemmer),
);
const COMMON_FOLDER = /^(src|lib|app|tests?)$/;
const SCRIPT_WITHOUT_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}/u;

/** The files of a change or a finding, and the words that describe it. */
export interface Affected {
  files: readonly string[];
  text?: string;
}

/** Whether a scope's entry can only be a path or a glob. One bare word may name a folder or a topic. */
export function isPathScope(entry: string): boolean {
  return /^\S*([/*]\S*|\.\w+)$/.test(entry) || /^[\w.-]+\/.*(\*|\.\w+$)/.test(entry);
}

/** Splits "src/a, src/b" into two entries. A sentence, such as "anything that saves", stays one. */
export function splitScope(typed: string): string[] {
  const spelt = typed.replace(/(?<=[\w*.])\\(?=[\w*])/g, "/");
  const pieces = spelt.split(/[,;\s]+(?![^{]*})/).filter((piece) => piece !== "" && piece !== "and");
  if (!pieces.every(isPathScope)) return [typed];
  return pieces.map((path) => path.replace(/^\.?\/(?=.)/, ""));
}

/** The scope that holds the folders of these files: `src/a.js` gives `src/**`. A file at the root stands for itself. */
export function folderScope(files: readonly string[]): string[] {
  return [...new Set(files.map((file) => (file.includes("/") ? `${posix.dirname(file)}/**` : file)))];
}

function entryMatcher(entry: string): (path: string) => boolean {
  const glob = entry.replace(/\/+$/, "") || ".";
  // As in .gitignore, a name with no folder is looked for in every folder.
  return globMatcher(entry.includes("/") ? [glob] : [glob, `**/${glob}`]);
}

function wordStems(text: string): Set<string> {
  const words =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\p{N}]{2,}/gu) ?? [];
  const pairs = (word: string): string[] => [...word].slice(1).map((_, at) => word.slice(at, at + 2));
  const stems = words.flatMap((word) =>
    SCRIPT_WITHOUT_SPACES.test(word) ? pairs(word) : word.length > 2 ? stemmer(word) : [],
  );
  return new Set(stems.filter((stem) => !FILLER.has(stem)));
}

/** Whether the change uses a word of the entry. An entry of only filler words, such as "any change", always applies. */
export function sharesWords(entry: string, { files, text = "" }: Affected): boolean {
  const wanted = [...wordStems(entry)];
  const used = wordStems([text, ...files].join("\n"));
  return wanted.length === 0 || wanted.some((stem) => used.has(stem));
}

/** An entry such as `!src/legacy/**` takes files out of the scope. */
export function isExclusion(entry: string): boolean {
  return entry.startsWith("!");
}

export function withoutExclusions(scope: readonly string[]): string[] {
  return scope.filter((entry) => !isExclusion(entry));
}

function withoutExcludedFiles(scope: readonly string[], files: readonly string[]): string[] {
  const matchers = scope.filter(isExclusion).map((entry) => entryMatcher(entry.slice(1)));
  return files.filter((file) => !matchers.some((matches) => matches(file)));
}

/** Whether the scope, read as paths alone, holds one of the files. An empty scope is the whole project. */
export function pathsCover(scope: readonly string[], files: readonly string[]): boolean {
  const included = withoutExclusions(scope);
  const kept = withoutExcludedFiles(scope, files);
  if (included.length === 0) return kept.length > 0 || files.length === 0;
  return included.some((entry) => EVERYWHERE.test(entry) || kept.some(entryMatcher(entry)));
}

/** Whether a path of the scope holds one of the files, or a word of the scope is in their names or in `text`. */
export function inScope({ scope }: Pick<Lesson, "scope">, { files, text = "" }: Affected): boolean {
  if (pathsCover(scope, files)) return true;
  const topics = withoutExclusions(scope).filter((entry) => !isPathScope(entry) && !COMMON_FOLDER.test(entry));
  return topics.some((entry) => sharesWords(entry, { files: withoutExcludedFiles(scope, files), text }));
}
