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
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}/u;

/** What a change is about. */
export interface Subject {
  files: readonly string[];
  text: string;
}

/** Whether a scope's entry can only be a path or a glob. One bare word may name a folder or a topic. */
export function isPathScope(entry: string): boolean {
  return /^\S*([/*]\S*|\.\w+)$/.test(entry) || /^[\w.-]+\/.*(\*|\.\w+$)/.test(entry);
}

/** One typed scope as entries: a run of paths is split, and a sentence stays whole. */
export function scopeEntries(typed: string): string[] {
  const spelt = typed.replace(/(?<=[\w*.])\\(?=[\w*])/g, "/");
  const pieces = spelt.split(/[,;\s]+(?![^{]*})/).filter((piece) => piece !== "" && piece !== "and");
  if (!pieces.every(isPathScope)) return [typed];
  return pieces.map((path) => path.replace(/^\.?\/(?=.)/, ""));
}

function holderOf(entry: string): (path: string) => boolean {
  const glob = entry.replace(/\/+$/, "") || ".";
  // As in .gitignore, a name with no folder is looked for in every folder.
  return globMatcher(entry.includes("/") ? [glob] : [glob, `**/${glob}`]);
}

function stemsOf(text: string): Set<string> {
  const words =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\p{N}]{2,}/gu) ?? [];
  const pairs = (word: string): string[] => [...word].slice(1).map((_, at) => word.slice(at, at + 2));
  const stems = words.flatMap((word) => (UNSPACED.test(word) ? pairs(word) : word.length > 2 ? stemmer(word) : []));
  return new Set(stems.filter((stem) => !FILLER.has(stem)));
}

/** Whether the subject uses a word of the scope. A scope with no telling word, such as "any change", always applies. */
export function sharesWords(entry: string, { files, text }: Subject): boolean {
  const wanted = [...stemsOf(entry)];
  const used = stemsOf([text, ...files].join("\n"));
  return wanted.length === 0 || wanted.some((stem) => used.has(stem));
}

/** Whether a path of the scope holds one of the files, or a word of it is in their names or in the text. */
export function inScope(
  { scope }: Pick<Lesson, "scope">,
  subject: Subject,
  by: "paths" | "either" = "either",
): boolean {
  const excluded = scope.filter((entry) => entry.startsWith("!")).map((entry) => holderOf(entry.slice(1)));
  const included = scope.filter((entry) => !entry.startsWith("!"));
  const files = subject.files.filter((file) => !excluded.some((holds) => holds(file)));
  if (included.length === 0) return files.length > 0 || subject.files.length === 0;
  return included.some(
    (entry) =>
      EVERYWHERE.test(entry) ||
      files.some(holderOf(entry)) ||
      (by === "either" &&
        !isPathScope(entry) &&
        !COMMON_FOLDER.test(entry) &&
        sharesWords(entry, { ...subject, files })),
  );
}
