import { stemmer } from "stemmer";
import type { Signal } from "../../core/records/signal.ts";
import { foreignFunctionWords } from "../../domain/reports/function-words.ts";
import type { Keyword, KeywordReader } from "../../domain/reports/keywords.ts";
import type { SignalText } from "../../domain/reports/parse-text.ts";
import type { Indexed } from "./documents.ts";
import { isSameCrash, type Match } from "./matches.ts";
import { readKeywords } from "./terms.ts";

export type Joinable = SignalText & Pick<Signal, "kind">;
type Judged = Joinable & Pick<Signal, "confidence">;
type Closeness = Pick<Match, "likeness" | "wordingScore" | "daysApart">;

const MESSAGE_SCORE = 0.18;
const COMPLAINT_SCORE = 0.3;
const SAME_SUBJECT_SCORE = 0.55;
const ECHO_OVERLAP = 0.5;
const TERSE_OVERLAP = 0.6;
const COPY_LIKENESS = 0.8;
const CRASH_LIKENESS = 0.15;
const SHORT_TITLED_WORDS = 30;
const SHORT_MESSAGE_WORDS = 80;
const BURST_DAYS = 7;
const OUTAGE_DAYS = 1;
const SURE_OF_KIND = 0.5;

/** Words that fit any complaint or wish, so that sharing them does not show a shared subject. */
const GENERIC = new Set(
  `not work broken break fail failure error bug problem issue wrong down anymore always never keep seem try use using
  button page time new latest last now right way thing make want need wish like add support feature option able help
  give bad currently morning yesterday tonight everyone
  不 支持 支援 可以 功能 按钮 按鈕 怎么 怎麼 ボタン 機能 対応 表示 発生 動作 動 使 出 버튼 기능 지원 발생 작동`
    .split(/\s+/)
    .map((word) => stemmer(word)),
);
/** Two titles that share only one of these say how something failed, and not what. */
const SYMPTOMS = new Set(["crash", "freeze", "hang", "slow", "stuck", "lose", "typo"].map((word) => stemmer(word)));
/** Reports that quote code can be different problems by one identifier, so wording alone joins fewer of them. */
const CODE = /`|::|\w_\w|\w\(\)|\w\/\w|--\w/;

/** A signal, reduced to the stems that name its subject. */
interface Subject {
  title: string[];
  whole: string[];
  length: number;
  isBug: boolean;
  hasCode: boolean;
}

/** A reason to join reports of any length, whatever else they say: the author's word, or the same crash. */
export function decisiveReason(indexed: Indexed, match: Match): string | null {
  if (match.mention === "same") return "its author calls it the same";
  return match.likeness >= CRASH_LIKENESS && isSameCrash(indexed, match) ? "the same error and stack trace" : null;
}

/** Whether a match could lead to a join at all, which saves reading most of them. */
export function isWorthReading({ signal, words }: Indexed, match: Match): boolean {
  const { other, likeness, daysApart } = match;
  const score = match.wordingScore;
  const areTitled = signal.title !== "" && other.titled === 1;
  const isLong = Math.max(words, other.words ?? 0) > (areTitled ? SHORT_TITLED_WORDS : SHORT_MESSAGE_WORDS);
  if (isLong && likeness < COPY_LIKENESS) return false;
  if (areTitled && daysApart <= OUTAGE_DAYS) return true;
  if (areTitled && likeness < COPY_LIKENESS)
    return score >= (daysApart <= BURST_DAYS ? COMPLAINT_SCORE : SAME_SUBJECT_SCORE);
  return score >= MESSAGE_SCORE || (signal.title === "" && daysApart <= BURST_DAYS);
}

/** Why one fix would plainly settle both signals, or null where a person has to judge. */
export function reasonToJoin(first: Judged, second: Judged, match: Closeness, read: KeywordReader): string | null {
  const [a, b] = [readSubject(first, read), readSubject(second, read)];
  if (countShared(a.whole, b.whole) === 0) return null;
  if (first.title === second.title && first.verbatim_excerpt === second.verbatim_excerpt) return "the same text";
  if (isComplaintAndWish(first, second)) return null;
  return a.title.length > 0 && b.title.length > 0 ? reasonToJoinTitled(a, b, match) : reasonToJoinMessages(a, b, match);
}

/** "Dark mode is not working" and "Please add dark mode" share a subject, and need different work. */
function isComplaintAndWish(...pair: Judged[]): boolean {
  const kinds = pair.filter(({ confidence }) => confidence >= SURE_OF_KIND).map(({ kind }) => kind);
  return kinds.includes("bug_candidate") && kinds.includes("feature_request");
}

function reasonToJoinTitled(
  a: Subject,
  b: Subject,
  { likeness, wordingScore: score, daysApart }: Closeness,
): string | null {
  if (isSeries(a.title, b.title)) return null;
  const sameTitle = a.title.join() === b.title.join();
  if (sameTitle && a.title.length >= 3 && likeness >= COPY_LIKENESS) return "the same title and nearly the same text";
  if (Math.max(a.length, b.length) > SHORT_TITLED_WORDS) return null;

  const plainComplaints = a.isBug && b.isBug && !a.hasCode && !b.hasCode;
  if (plainComplaints && daysApart <= OUTAGE_DAYS && isSameOutage(a.title, b.title)) {
    return "a short complaint with the same subject, within a day";
  }
  if (countShared(a.whole, b.whole) < 2) return null;

  const inCommon = countShared(a.title, b.title);
  const sameSubject = inCommon >= 2 && inCommon === new Set([...a.title, ...b.title]).size;
  if (sameSubject && score >= SAME_SUBJECT_SCORE) return "a short report with the same subject";
  const joins = plainComplaints && daysApart <= BURST_DAYS && score >= COMPLAINT_SCORE;
  return joins ? "a short complaint about the same thing, within a week" : null;
}

function reasonToJoinMessages(
  a: Subject,
  b: Subject,
  { likeness, wordingScore: score, daysApart }: Closeness,
): string | null {
  const complaints = a.isBug && b.isBug;
  const subject = ({ whole }: Subject): string[] => (complaints ? withoutNumbers(whole) : whole);
  const [aboutA, aboutB] = [subject(a), subject(b)];
  if (complaints ? isSubstitution(aboutA, aboutB) : isSeries(aboutA, aboutB)) return null;
  if (Math.max(a.length, b.length) > SHORT_MESSAGE_WORDS) {
    return aboutA.join() === aboutB.join() && likeness >= COPY_LIKENESS ? "nearly the same text" : null;
  }
  const inCommon = countShared(aboutA, aboutB);
  if (inCommon >= 2 && score >= MESSAGE_SCORE) return "a short message about the same thing";
  // When everyone reports one outage, its subject is the commonest word and scores little. So within a week, shared
  // words are counted without regard to rarity.
  const isEcho = daysApart <= BURST_DAYS && overlap(aboutA, aboutB) >= (inCommon >= 2 ? ECHO_OVERLAP : TERSE_OVERLAP);
  return isEcho ? "a short message about the same thing, within a week" : null;
}

/** Whether two signals are of the sort that may join for meaning the same, with no word in common. */
export function mayBeParaphrase(first: Joinable, second: Joinable, daysApart: number, read: KeywordReader): boolean {
  const [a, b] = [readSubject(first, read), readSubject(second, read)];
  if (first.kind !== second.kind || a.hasCode || b.hasCode || a.whole.length === 0 || b.whole.length === 0)
    return false;
  if (isSeries(a.whole, b.whole) || isSeries(a.title, b.title)) return false;
  const length = Math.max(a.length, b.length);
  if (a.title.length === 0 || b.title.length === 0) return length <= SHORT_MESSAGE_WORDS;
  return length <= SHORT_TITLED_WORDS && a.isBug && daysApart <= BURST_DAYS;
}

/** Compares titles alone, since in an outage the titles agree while each body tells a different story. */
function isSameOutage(titleA: string[], titleB: string[]): boolean {
  const [a, b] = [withoutNumbers(titleA), withoutNumbers(titleB)];
  return (
    a.some((stem) => b.includes(stem) && !SYMPTOMS.has(stem)) && !isSubstitution(a, b) && overlap(a, b) >= TERSE_OVERLAP
  );
}

/** In a complaint a bare number is an order, a count or an hour, and not what the complaint is about. */
function withoutNumbers(stems: string[]): string[] {
  return stems.filter((stem) => !/^\d+$/.test(stem));
}

function overlap(a: string[], b: string[]): number {
  return (2 * countShared(a, b)) / (new Set(a).size + new Set(b).size);
}

function readSubject(signal: Joinable, read: KeywordReader): Subject {
  const { title, body } = readKeywords(signal, read);
  const foreign = foreignFunctionWords([...title, ...body]);
  const telling = (words: Keyword[]): string[] =>
    words.filter(({ text, stem }) => !GENERIC.has(stem) && !foreign.has(text)).map((word) => word.stem);
  return {
    title: telling(title),
    whole: telling([...title, ...body]),
    length: title.length + body.length,
    isBug: signal.kind === "bug_candidate",
    hasCode: CODE.test(signal.title) || CODE.test(signal.verbatim_excerpt),
  };
}

function countShared(a: string[], b: string[]): number {
  const stems = new Set(a);
  return b.filter((stem) => stems.delete(stem)).length;
}

/** "Upgrade react to 19" and "Upgrade react-dom to 19" look alike, and are two pieces of work. */
function isSeries(a: string[], b: string[]): boolean {
  const isNumbered = (stems: string[]): boolean => stems.some((stem) => /^v?\d/.test(stem));
  return isSubstitution(a, b) || (isNumbered(a) && isNumbered(b) && a.join() !== b.join());
}

/** One short sentence with something else filled in: "Export to PDF fails", "Export to CSV fails". */
function isSubstitution(a: string[], b: string[]): boolean {
  if (a.length !== b.length) return false;
  const replaced = a.filter((stem, position) => stem !== b[position]);
  return replaced.length > 0 && replaced.length <= 2 && !replaced.some((stem) => b.includes(stem));
}
