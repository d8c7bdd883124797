import { detectLanguage, isReadable } from "../../../domain/reports/language.ts";
import { type LabelledText, parseText, splitWords, stem } from "../../../domain/reports/parse-text.ts";
import { type Lexicon, scoreCues } from "../classifier/cues.ts";

/** What a message's wording shows about its part in a conversation. */
export interface MessageTraits {
  /** It tells of a fault or a wish, or asks how. */
  raisesProblem: boolean;
  /** It says enough to be a report on its own. */
  standsAlone: boolean;
  /** It says that its author has the problem too. */
  saysMeToo: boolean;
  /** It advises, or asks the reporter for details. */
  advises: boolean;
  /** It depends on the message before it, as "and then it hangs" does. */
  continues: boolean;
  /** It says that the subject changes. */
  changesSubject: boolean;
  /** It is in a language that the cues read, and holds no complaint and no link or log. */
  plain: boolean;
  /** Lower-case names that it is addressed to. */
  addressed: string[];
  /** The words that could name its subject. */
  subject: Set<string>;
}

const READ_LENGTH = 600;
const PLAIN_FAULT = 2;
/** The length of a whole sentence. It is in bytes, so that Chinese needs a third of the characters. */
const SENTENCE_BYTES = 24;
const RAISING_SIGNS = { bug_candidate: 1.2, feature_request: 2, question: 1.8 };

const ME_TOO =
  /^\W*(?:\+1\b|same\W*$)|\b(?:same (?:here|issue|problem|error|thing|bug|for me|on|with)|me too|(?:for|to) me (?:too|as well)|mine (?:too|does)|can (?:confirm|repro)|i(?:'?m| am)? (?:also |still )?(?:see|get|hav|hitt?|experienc)(?:e|ing)? (?:this|that|it|the same)|still (?:broken|happen|crash|fail|not|does|no\b|the same)|(?:did|does)(?:n'?t| not) (?:help|work|fix)|i(?:'ve| have)? (?:already )?tried)|我也|我[这這][边邊裡里]也|也[是一][这這样樣]|同[样樣]的?[问問][题題]|同上|[还還]是不?(?:行|一[样樣])/i;
const ADVICE =
  /(?:^|[.,!?:]\s+|^@\S+\s+)(?:(?:maybe|just|please|pls|ok) )?(?:try|check|go to|make sure|see (?:the docs|https?:)|have a look)\b|\b(?:(?:have|did) (?:you|u) (?:tr(?:y|ied)|check|clear|restart|updat|enabl|reinstall)|(?:can|could) (?:you|u) (?:please )?(?:try|share|post|send|paste|attach|check|show)|(?:which|what) (?:version|os|browser|device|error)\b|are (?:you|u) (?:on|using|running)|you (?:(?:can|could|should|might|may) (?:try|use|just|set|turn|disable|find)|(?:probably |just )?(?:need|have) to (?:set|enable|install|update|run|use|clear))|works (?:fine )?for me|(?:can'?t|cannot) repro|duplicate of)|[试試][试試]|[试試]一下|你可以|你(?:用的)?是?(?:哪[个個]|什[么麼])版本|有[没沒]有[试試]|我[这這][边邊](?:正常|[没沒][问問][题題])/i;
const CONTINUATION =
  /^\W*(?:and|but|then|so|or|it|its|it's|this|that|only|even|when|whenever|after|since|because|on|with|happens|here|i tried|i'm on|im on)\b|^(?:然[后後]|而且|但|就|一直|每次|只有|[这這]|重[开開启啟装裝])/i;
const CHANGE_OF_SUBJECT =
  /^\W*(?:(?:oh|and|also)\W+)*(?:unrelated|separate(?:ly)?|btw|by the way|on another note|(?:a )?(?:another|different|second|one more|other) (?:bug|issue|problem|thing|question|topic|request|idea)|(?:bug|feature request|feature|question|idea)\s*[:\]])|^(?:另外|另一[个個]|[还還]有一[个個]|[顺順]便|[题題]外)/i;
const ADDRESS = /(?:^|\s)@([\p{L}\d_.-]*[\p{L}\d_])|^([\p{L}\d_.-]{2,32})[:,] /gu;
const FILLER = new Set(
  splitWords(
    `the and but for with this that have has had was were are not you your when then what which how why can cant could
    would should does doesnt did didnt dont any anyone all just get got now too also still there here from out about
    app time every after try very really same know like use one its ive hey 的 了 我 你 是 在 也 有 不 就 都 一 吗 嗎`,
  ).map(stem),
);

export function readTraits(lexicon: Lexicon, message: LabelledText): MessageTraits {
  const reading = parseText({ ...message, verbatim_excerpt: message.verbatim_excerpt.slice(0, READ_LENGTH) });
  const signs = scoreCues(lexicon, reading);
  const text = reading.prose.trim().replaceAll("’", "'");
  const isSubject = (word: string): boolean =>
    (word.length > 2 || word > "\u3000") && !FILLER.has(word) && !lexicon.next.get(word)?.meaning;
  return {
    raisesProblem: Object.entries(RAISING_SIGNS).some(
      ([sign, least]) => signs[sign as keyof typeof RAISING_SIGNS] >= least,
    ),
    standsAlone: signs.bug_candidate >= PLAIN_FAULT || Buffer.byteLength(text) >= SENTENCE_BYTES,
    saysMeToo: ME_TOO.test(text),
    advises: ADVICE.test(text),
    continues: CONTINUATION.test(text),
    changesSubject: CHANGE_OF_SUBJECT.test(text),
    plain:
      signs.complaint + signs.bug_candidate === 0 &&
      reading.prose === message.verbatim_excerpt &&
      isReadable(detectLanguage(reading)),
    addressed: [...text.matchAll(ADDRESS)].map(([, mention, opening]) => (mention ?? opening ?? "").toLowerCase()),
    subject: new Set(reading.bodyWords.filter(isSubject)),
  };
}
