import { dateReader } from "./dates.ts";
import type { Field } from "./shapes/fields.ts";

export interface Column {
  name: string;
  /** The filled cells of the first rows. */
  values: string[];
}

const TEXT_NAME =
  /feedback|comment|descri|message|review|problem|complain|suggest|text|detail|verbatim|improve|wrong|happen|tell us|\byou\b|kommentar|nachricht|beschreib|mensaje|coment|意見|意见|回饋|反馈|留言|問題|问题|建議|建议|評論|评论|內容|内容|コメント/i;
/** Columns of words that are not the reporter's. */
const OTHER_TEXT_NAME = /repl(y|ies)|internal|agent|staff|address|resolution|回覆|回复/i;
const TITLE_NAME = /title|subject|summary|betreff|titre|titel|t[ií]tulo|asunto|主旨|主題|主题|標題|标题|件名/i;
const AUTHOR_NAME =
  /^(?:(?:your|full|user|customer|display|contact|reviewer|screen|nick) ?name|(?:submitted|reported|posted|written|sent|opened) by|requester|respondent|reviewer|submitter|handle|who|autor|auteur|kunde|nom|nombre|usuario|姓名|暱稱|昵称|用戶|用户|使用者|名前)\W*$/i;
/** Ids of the feedback itself. If a customer's id were taken, their second message would replace their first. */
const ID_NAME =
  /^(?:ticket|response|case|issue|record|submission|request|report|entry) ?(?:id|no\.?|number|key|ref|#)$/i;
const DATE_NAME = /date|datum|fecha|timestamp|\b(?:when|sent|received|submitted|posted|created)\b|日期|時間|时间/i;
const LATER_DATE_NAME = /updat|modif|edit|clos|resol|due|birth|repl|sign|join|purchas|更新|生日/i;
const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const FEWEST_WORDS = 2.5;

/** For each field, whether a column of an unknown name could hold it. */
const FIELD_TESTS: ReadonlyArray<[Field, (column: Column) => boolean]> = [
  ["title", ({ name }) => name.length <= 30 && TITLE_NAME.test(name) && !/job/i.test(name)],
  ["author", ({ name }) => AUTHOR_NAME.test(spaced(name))],
  ["source_id", ({ name, values }) => ID_NAME.test(spaced(name)) && new Set(values).size === values.length],
  [
    "created_at",
    ({ name, values }) => !LATER_DATE_NAME.test(name) && values.every(DATE_NAME.test(name) ? readsAsDate : isDate),
  ],
];

export function asksForText(name: string): boolean {
  return TEXT_NAME.test(name);
}

/** Picks from `columns`, by their names and values, one for each field that is still `wanted`. */
export function guessColumns(columns: Column[], wanted: (field: Field) => boolean): Map<Field, string> {
  const guesses = new Map<Field, string>();
  const free = (): Column[] =>
    columns.filter(({ name, values }) => values.length > 0 && ![...guesses.values()].includes(name));
  for (const [field, test] of FIELD_TESTS) {
    const column = wanted(field) ? free().find(test) : undefined;
    if (column) guesses.set(field, column.name);
  }
  const scored = wanted("body") ? free().map((column) => ({ name: column.name, score: textScore(column) })) : [];
  const [best] = scored.sort((a, b) => b.score - a.score);
  if (best && best.score > 0) guesses.set("body", best.name);
  return guesses;
}

/** Counts the words in the column's different values, so free text beats a list of choices. 0 means it is not text. */
function textScore({ name, values }: Column): number {
  const words = [...new Set(values)].map(wordCount);
  const total = words.reduce((sum, count) => sum + count, 0);
  if (OTHER_TEXT_NAME.test(name)) return 0;
  if (asksForText(name)) return total * 3;
  return total / words.length >= FEWEST_WORDS && !values.every(isDate) ? total : 0;
}

function wordCount(value: string): number {
  const start = value.slice(0, 1000);
  const words = start.split(/\s+/).filter((word) => /^\p{P}?[\p{L}\p{M}'’-]+\p{P}*$/u.test(word));
  return words.length + (start.match(CJK)?.length ?? 0) / 2;
}

/** A bare number could be a date too, but far more often is not. */
function isDate(value: string): boolean {
  if (/^[\d.,]+$/.test(value) && !/^\d\d?\.\d\d?\.\d{4}$/.test(value)) return false;
  return readsAsDate(value);
}

function readsAsDate(value: string): boolean {
  return (["dmy", "mdy"] as const).some((order) => dateReader("UTC", order)(value) !== undefined);
}

function spaced(name: string): string {
  return name.trim().replaceAll("_", " ");
}
