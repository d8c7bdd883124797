import { stemmer } from "stemmer";

/** `stem` is what is compared, `text` what is shown. `parts` are the hashes of the stems inside it. */
export interface Word {
  text: string;
  stem: string;
  hash: number;
  parts: number[];
}

const FILLER = new Set(
  `a about after again all also am an and any anyone are as at be because been before being but by can could did do
  does else even ever every for from get gets got had has have he hello here hey hi how i if im in into is it its ive
  just ll me more much my now of on one or our out please pls re really s same she should since so some still such t
  than thank thanks that the their them then there these they this those to today too up us ve very was we were what
  when whenever where which while who why will with would you your
  app awesome excellent fix good great love nice star stars`.split(/\s+/),
);
/** The many ways to say the commonest complaints, each under one stem. */
const SYNONYMS = {
  not: "cannot cant couldnt didnt doesnt dont isnt no not unable wont 无法 無法 不能 不了 没法 沒法",
  lose: "lost gone disappear disappears disappeared vanish vanishes vanished 不见 不見 丢失 丟失 遺失 消失 没了 沒了",
  fail: "失败 失敗",
  error: "错误 錯誤 报错 報錯",
  crash: "崩溃 崩潰 闪退 閃退",
  problem: "问题 問題",
  wish: "希望 建议 建議",
};
const COMMON_STEM = new Map(
  Object.entries(SYNONYMS).flatMap(([stem, spellings]) => spellings.split(" ").map((text) => [text, stem] as const)),
);

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const TOKEN = new RegExp(
  String.raw`[${UNSPACED}]+|\d{1,9}(?:\.\d{1,9}){1,3}|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}_]){1,60}`,
  "gu",
);
/** The same as `TOKEN` for plain ASCII, and several times as fast. */
const ASCII_TOKEN = /\d{1,9}(?:\.\d{1,9}){1,3}|\w{1,60}/g;
const BEYOND_ASCII = /[^\0-~]/;
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const MOST_REMEMBERED = 200_000;
const HAN_FILLER = "之[后後]|以[后後]|每次|今天|一直|[请請][问問]|[谢謝]{2}|[的了吗嗎呢吧啊呀我你也都就又很是在]";
/** Splits a run at filler, which is dropped, and around words with a common stem, which are kept. */
const HAN_SEAM = new RegExp(`(${[...COMMON_STEM.keys()].join("|")})|${HAN_FILLER}`, "u");
const IDENTIFIER_SEAM = /_+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u;

export type WordReader = (text: string) => Word[];

/** Reads the words that carry meaning, in order. It remembers each spelling, since stemming is the slow part. */
export function wordReader(): WordReader {
  const known = new Map<string, Word | null>();
  return (text) => {
    if (known.size > MOST_REMEMBERED) known.clear();
    const isAscii = !BEYOND_ASCII.test(text);
    const plain = (isAscii ? text : text.normalize("NFKC")).replace(/n['’]t\b/gi, "nt");
    const words: Word[] = [];
    for (const token of plain.match(isAscii ? ASCII_TOKEN : TOKEN) ?? []) {
      let word = known.get(token);
      if (word === undefined && STARTS_UNSPACED.test(token)) {
        words.push(...token.split(HAN_SEAM).filter(Boolean).flatMap(unspacedWords));
      } else if (word === undefined) {
        word = spacedWord(token);
        known.set(token, word);
      }
      if (word) words.push(word);
    }
    return words;
  };
}

/** FNV-1a, as a signed 32-bit number that fits an `integer` column. `before` is the hash of the text that precedes. */
export function hashOf(text: string, before = 0x811c9dc5 | 0): number {
  let value = before;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return value;
}

function wordOf(text: string, stem: string, parts: string[] = []): Word {
  return { text, stem, hash: hashOf(stem), parts: parts.map((part) => hashOf(part)) };
}

function spacedWord(token: string): Word | null {
  const text = token.toLowerCase();
  if (FILLER.has(text)) return null;
  const parts = token.split(IDENTIFIER_SEAM).filter(Boolean);
  return wordOf(
    text,
    COMMON_STEM.get(text) ?? stemmer(text),
    parts.length > 1 ? parts.map((part) => stemmer(part)) : [],
  );
}

/** Scripts without spaces are read as overlapping pairs, which needs no dictionary and is the same on every Node. */
function unspacedWords(run: string): Word[] {
  const characters = [...run];
  const stem = characters.length === 1 ? run : COMMON_STEM.get(run);
  if (stem) return [wordOf(run, stem)];
  return characters.slice(1).map((second, index) => {
    const first = characters[index] ?? "";
    return wordOf(first + second, first + second, [first, second]);
  });
}
