import type { SignalText } from "../../domain/reports/parse-text.ts";

/** What a reporter says of a fix. `unclear` includes a complaint about something else. */
export type AnswerReading = "still_broken" | "content" | "unclear";

const READ_CHARACTERS = 4000;
const NOT_THEIR_WORDS = /<!--[\s\S]*?(?:-->|$)|```[\s\S]*?(?:```|$)|^ *>.*|https?:\/\/\S+/gm;
const CLAUSE_END = /[!?;,\n。！？；，]|\.(?!\d)|\b(?:but|however|although)\b|但是?|不過|不过|可是/;

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"));

const NOT = "(?:not|never|cannot|(?:is|was|are|does|do|did|has|have|ca|wo|could)nt)";
const TROUBLE = String.raw`(?:broken?|break|crash|fail|error|bug|issue|problem|happen|occur|hang|freez|frozen|stuck|wrong|blank|missing|repro|persist)\w*`;
const CURED = String.raw`(?:work(?:s|ed|ing)?|fix(?:ed)?|(?:re)?solved?|help(?:ed)?|gone)\b`;
const FEW_WORDS = String.raw`(?:\S+ ){0,3}?`;
const TROUBLE_ZH =
  "(?:壞|坏|錯|错|崩|閃退|闪退|當機|死机|卡|失敗|失败|問題|问题|出現|出现|發生|发生|重現|复现|存在|bug)";
const CURED_ZH = "(?:修好|修復|修复|修正|解決|解决|改善|正常)";

/** "If it still fails I will tell you", "I have not tried whether it works" */
const SUPPOSED = anyOf(
  String.raw`\b(?:if|whether|in case)\b`,
  String.raw`\b${NOT} (?:yet )?(?:tried|tested|checked|updated|upgraded)\b`,
  "如果|要是|假如|是否|[還还][沒没]有?(?:更新|升|[試试測测])",
);
/** "It was still broken until I updated" */
const PAST = /\b(?:was|were)\b.*\b(?:until|before)\b|\bused to\b|^ *(?:之前|以前|原本|本[來来])(?!的)(?!.*[還还仍依])/;
const TROUBLE_IS_OVER = anyOf(
  String.raw`\b(?:no longer|no more|stopped) ${FEW_WORDS}(?:${TROUBLE}|see|get)`,
  String.raw`\bno (?:further |other )?${TROUBLE}`,
  String.raw`\b${NOT} (?:(?:be|been|seem|to|see|seen|seeing|get|getting|have|had|any|the|this|that|an?|able|still) ){0,4}${TROUBLE}`,
  String.raw`\b${NOT} (?:see|seen|seeing|get|getting) (?:it|this|that)\b`,
  `(?:不再|不[會会]再?|[沒没]有?再?|不)${TROUBLE_ZH}`,
);
const STILL_BROKEN = anyOf(
  String.raw`\bstill ${FEW_WORDS}(?:${TROUBLE}|(?:${NOT}|unable|no|same|there|present|see|seeing|get|gets|getting)\b)`,
  String.raw`\b(?:${NOT}|no longer|stopped) (?:(?:be|been|seem|seems|appear|look|to|really|actually|fully|quite|yet|completely) ){0,3}${CURED}`,
  String.raw`\b${TROUBLE} ${FEW_WORDS}(?:again|still|remains?)\b`,
  String.raw`\b(?:keeps?|continues? to) ${TROUBLE}`,
  String.raw`\b(?:same (?:${TROUBLE}|thing|result|behaviou?r)|persists?|no (?:change|luck|difference)|nothing (?:has )?changed)\b`,
  String.raw`\b(?:its|is|came) back\b(?! to)`,
  `(?:[還还][是會会有在]|仍然?|依[然舊旧]|照[樣样]|又).{0,8}?(?:${TROUBLE_ZH}|不行|不能|不了|不[開开]|[無无]法|一[樣样]|[沒没](?:用|反))`,
  `(?:[沒没]有?|未|不)(?:被|完全)?${CURED_ZH}|同[樣样]的?${TROUBLE_ZH}|[問问][題题]依[舊旧然]`,
);
const COMPLAINT = anyOf(String.raw`\b(?:${TROUBLE}|${NOT}\b)`, TROUBLE_ZH, "不能|不了|[無无]法");
const IS_CURED = anyOf(String.raw`\b${CURED}`, CURED_ZH, "好了|可以了");
const THANKS = /\b(?:thanks?|thx|cheers|great|perfect)\b|[謝谢]/;

export function readAnswer({ verbatim_excerpt }: SignalText): AnswerReading {
  const readings = verbatim_excerpt
    .slice(0, READ_CHARACTERS)
    .replace(NOT_THEIR_WORDS, "\n")
    .toLowerCase()
    .replace(/['’*_]/g, "")
    .replace(/[^\S\n]+/g, " ")
    .split(CLAUSE_END)
    .map(readClause);
  if (readings.includes("still_broken")) return "still_broken";
  return readings.includes("content") && !readings.includes("unclear") ? "content" : "unclear";
}

function readClause(clause: string): AnswerReading | undefined {
  if (PAST.test(clause)) return undefined;
  const [stated = ""] = clause.split(SUPPOSED);
  if (TROUBLE_IS_OVER.test(stated)) return "content";
  if (STILL_BROKEN.test(stated)) return "still_broken";
  if (IS_CURED.test(stated)) return "content";
  if (COMPLAINT.test(stated)) return "unclear";
  return THANKS.test(stated) ? "content" : undefined;
}
