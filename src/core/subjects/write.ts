import type { Contract } from "../records/task.ts";
import { oneLine } from "../text.ts";
import { type Convention, commonest, parseSubject } from "./convention.ts";

const SUBJECT_LENGTH = 72;
const SHORTEST_CUT = 25;
const ISSUE = String.raw`(?:(?:[\w.-]{1,100}/[\w.-]{1,100})?[#!]\d+|gh-\d+|https?://\S{1,300}/(?:issues|pulls?)/\d+)`;
const ISSUES = new RegExp(String.raw`(?: issue)?:?\s{0,9}${ISSUE}(?:(?:,| and) ${ISSUE})*`, "i");
const CLOSING = new RegExp(
  String.raw`(?:(?:[,;]| and| which| this) )?\(?\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|reopen(?:s|ed)?)${ISSUES.source}\)?`,
  "gi",
);
/** A forge skips its checks for the first, and takes a title with the second for a draft's. */
const DIRECTIVE = /\[(?:(?:skip|no)[ -](?:ci|actions)|(?:ci|actions)[ -]skip)\]|^\[?(?:wip|draft)[\]:]/gi;
const OPENING = /^(?:I(?: have|'ve)?|we(?: have|'ve)?|(?:this|the) (?:patch|change|commit|PR|pull request)) /i;
const VERBS =
  `add adjust allow apply avoid call change check clamp clear close compare convert correct decode drop encode ensure
  escape fix guard handle ignore implement initialise initialize move normalise normalize parse pass preserve prevent read
  reject remove rename replace reset restore retry return save set skip stop store strip support switch treat trim update
  use validate wrap make keep write rewrite`.split(/\s+/);
const IRREGULAR: Record<string, string> = { made: "make", kept: "keep", wrote: "write", rewrote: "rewrite" };
/** These say nothing of which part of the product a file belongs to. */
const GENERIC_NAME = /^(?:src|source|lib|pkg|packages|crates|internal|app|main|java|index|mod|__init__)$/i;
const NOT_AN_AREA =
  /^(?:all|\*|treewide|deps(?:-dev)?|docs?|tests?|ci|build|chore|misc|lint|release|revert|style|refactor)$/i;

export interface Change {
  kind: Contract["kind"];
  /** What changed, in anyone's style: a subject, or a summary of several sentences. */
  words: string;
  /** The source files that it changes. */
  files: readonly string[];
  /** The latest subjects of the commits that changed those files. */
  nearby: readonly string[];
}

/** Takes out "fixes #12" and its kin, which would close an issue before the fix is released. */
function withoutClosingWords(line: string): string {
  return line.replace(CLOSING, "");
}

/** The same for prose, where the sentence has to survive: "This fixes #12 by…" becomes "This fixes the issue by…". */
export function withoutClosedIssues(text: string): string {
  return text.replace(CLOSING, (clause) => clause.replace(ISSUES, " the issue"));
}

/** The words on one line, without anything that a forge would act on. Empty if nothing else is left. */
export function cleanSubject(words: string): string {
  let line = oneLine(words, 400);
  // Taking one out can join the halves of another.
  for (let before = ""; before !== line; ) {
    before = line;
    line = withoutClosingWords(line)
      .replace(DIRECTIVE, "")
      .replace(/ +/g, " ")
      .replace(/^[\s.,:;*#>-]+|[\s.,:;。]+$/g, "");
  }
  return line;
}

/** `Replaced every space.` becomes `fix(slug): replace every space` where the project writes its subjects so. */
export function writeSubject(convention: Convention, change: Change): string {
  const given = parseSubject(cleanSubject(change.words));
  // Where the project has no prefixes, the word before a colon may be the sentence's topic.
  const text =
    given.style === "area" && convention.style === "plain" && !/^fix$/i.test(given.area ?? "")
      ? `${given.area}: ${given.description}`
      : given.description;
  const [sentence = ""] = text.split(/(?<!\b(?:e\.g|i\.e|etc|vs))[.!?] |。/, 1);
  const prefix = writePrefix(convention, change, given.area);
  let description = toImperative(sentence.replace(OPENING, ""));
  if (/^\W?fix/i.test(prefix)) description = description.replace(/^fix (?=\S+ \S)/i, "");
  return cleanSubject(
    prefix + shorten(withCase(description, convention.isCapitalised), SUBJECT_LENGTH - prefix.length),
  );
}

function writePrefix(convention: Convention, change: Change, givenArea: string | undefined): string {
  const { style, scoped, kinds } = convention;
  if (style === "plain") return "";
  const names = (change.files[0] ?? "")
    .replace(/\.[^/]*$/, "")
    .split("/")
    .filter((name) => name && !GENERIC_NAME.test(name));
  const known = findArea(convention, change, givenArea ? [givenArea, ...names.toReversed()] : names.toReversed());
  const area = known ?? givenArea ?? names.at(-1);
  if (style === "conventional") {
    const scope = scoped >= 0.75 ? area : scoped >= 0.25 && known;
    return `${change.kind === "bug" ? "fix" : "feat"}${scope ? `(${scope})` : ""}: `;
  }
  const tag = kinds.bug ? kinds[change.kind] : area;
  return !tag ? "" : style === "area" ? `${tag}: ` : `[${tag}] `;
}

/** What the project has called these files before, or else the first of `names` that it has used as an area. */
function findArea({ style, areas }: Convention, { nearby }: Change, names: readonly string[]): string | undefined {
  const used = nearby
    .map(parseSubject)
    .flatMap((subject) => (subject.style === style && subject.area) || [])
    .filter((area) => !NOT_AN_AREA.test(area));
  const named = (among: readonly string[]): string[] =>
    names.flatMap((name) => among.filter((area) => area.toLowerCase() === name.toLowerCase()));
  const usual = commonest(used);
  // A scope may be left out, so a wrong one is worse than none.
  const isSure = style !== "conventional" || used.filter((area) => area === usual).length * 2 >= used.length;
  return commonest(named(used)) ?? (isSure ? usual : undefined) ?? named(areas)[0];
}

function toImperative(text: string): string {
  return text.replace(/^[A-Za-z]+(?= (?!(?:is|are|was|were|now|no|of)\b))/, (word) => {
    const lower = word.toLowerCase();
    const isFormOf = (verb: string): boolean => {
      const stem = verb.replace(/e$/, "").replace(/y$/, "i");
      return [`${verb}s`, `${stem}es`, `${stem}ed`, `${verb}${verb.at(-1)}ed`].includes(lower);
    };
    return (Object.hasOwn(IRREGULAR, lower) ? IRREGULAR[lower] : VERBS.find(isFormOf)) ?? word;
  });
}

/** A first word such as `parseUrl`, `slug()` or `HTTP` is a name, and keeps its case. */
function withCase(text: string, isCapitalised: boolean): string {
  return text.replace(/^\p{L}(?=[\p{Ll}'-]*(?:[ ,]|$))/u, (letter) =>
    isCapitalised ? letter.toUpperCase() : letter.toLowerCase(),
  );
}

/** It ends at a clause where it can, and else at a word. */
function shorten(text: string, length: number): string {
  if ([...text].length <= length) return text;
  const cuts = [
    /[,;:] | [-–—(]| (?:so|because|and|which|instead|rather|by|when|if) /g,
    / (?:that|in|for|with|on|at|from|after|before) /g,
  ];
  const [end] = cuts.flatMap(
    (cut) => [...text.matchAll(cut)].findLast(({ index }) => index >= SHORTEST_CUT && index <= length)?.index ?? [],
  );
  return end ? text.slice(0, end) : oneLine(text, length).replace(/(?<=.{25}) \S*…$/, "…");
}
