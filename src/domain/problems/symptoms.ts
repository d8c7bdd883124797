import type { SignalText } from "../reports/parse-text.ts";

const OPENING = 300;
const SEARCHED_FOR_STEPS = 6000;

/** The worst comes first. */
const SYMPTOMS = {
  crash:
    /\b(?:crash(?:es|ed|ing)?\b(?![ -](?:report|log|dump|handl))|seg(?:mentation )?fault|sig(?:segv|abrt|bus)|panic(?:s|ked)\b|force[ -]clos|internal compiler error|out of memory)|[闪閃]退|崩[溃潰]/i,
  "blocks use":
    /\b(?:(?:can['’]?t|can ?not|unable to|won['’]?t|does(?: not|n['’]?t)|fail(?:s|ed)? to) (?:even )?(?:log ?in|sign ?in|start|launch|boot|install)\b|unusable|locked out)|[无無]法(?:登[录錄入]|[启啟][动動]|安[装裝])|登[录錄]不[上了]|打不[开開]/i,
  hang: /\b(?:hangs|freez(?:es|ing)|froze|deadlocks?|infinite loop|not responding|unresponsive)\b|卡死|死[机機]|[无無][响響][应應]/i,
} as const;
export type Symptom = keyof typeof SYMPTOMS;
export const SYMPTOM_ORDER = Object.keys(SYMPTOMS) as Symptom[];

const REGRESSION =
  /\b(?:regress(?:ion|ed)\b(?! test)|used to work|stopped working|no longer (?:works?|opens?|loads?|starts?)\b|worked (?:fine )?(?:before|until)|(?:since|after) (?:the |an? )?(?:last |latest |recent )?(?:updat|upgrad))|(?:更新|升[级級])[之以]?[后後]/i;
const DENIAL = /(?:\b(?:no|not|never|without)|n['’]t|不[会會再]?|[没沒]有?) ?(?:(?:a|any|longer) )?$/i;
/** A form's own heading or label says nothing, so "to reproduce" does not count there. */
const STEPS =
  /(?:to reproduce|repro(?:duction)? steps|[复復重][现現]步[骤驟])(?<!^(?:#|\*\*).{0,60})|^ {0,3}2[.)、] ?\S|^```/im;
const COMMENT = /<!--[\s\S]*?(?:-->|$)/g;

/** What a report is about is in its title, or else at its start. A word further down is too often an aside. */
function headline({ title, verbatim_excerpt }: SignalText): string {
  return (title || verbatim_excerpt).slice(0, OPENING);
}

function affirms(text: string, pattern: RegExp): boolean {
  const found = pattern.exec(text);
  return found !== null && !DENIAL.test(text.slice(Math.max(0, found.index - 20), found.index));
}

export function showsSymptom(report: SignalText, symptom: Symptom): boolean {
  return affirms(headline(report), SYMPTOMS[symptom]);
}

export function saysItUsedToWork(report: SignalText): boolean {
  return affirms(headline(report), REGRESSION);
}

export function hasSteps({ verbatim_excerpt }: SignalText): boolean {
  return STEPS.test(verbatim_excerpt.slice(0, SEARCHED_FOR_STEPS).replace(COMMENT, " "));
}
