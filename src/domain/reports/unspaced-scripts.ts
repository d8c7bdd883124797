/** A piece of text as it was written, with its stem and the smaller pieces in it. */
export interface Segment {
  text: string;
  stem: string;
  parts: string[];
}

export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;

/** The many ways to say the commonest complaints, each under its English stem. */
const SYNONYMS = {
  not: "无法 無法 不能 不了 没法 沒法 出来ません 出来ない できません できない できなく できず ません ない なく 안 못",
  lose: "不见 不見 丢失 丟失 遺失 消失 没了 沒了 消え 失われ",
  fail: "失败 失敗 실패",
  error: "错误 錯誤 报错 報錯 エラー 오류 에러",
  crash: "崩溃 崩潰 闪退 閃退 クラッシュ 強制終了 落ち 충돌 크래시",
  problem: "问题 問題 不具合 문제",
  wish: "希望 建议 建議 要望 ほしい 欲しい",
};
const COMMON_STEM = new Map(
  Object.entries(SYNONYMS).flatMap(([stem, spellings]) => spellings.split(" ").map((text) => [text, stem] as const)),
);
const COMMON = [...COMMON_STEM.keys()].join("|");

const HAN_FILLER = "之[后後]|以[后後]|每次|今天|一直|[请請][问問]|[谢謝]{2}|[的了吗嗎呢吧啊呀我你也都就又很是在]";
/** Splits a run at filler, which is dropped, and around words with a common stem, which are kept. */
const HAN_SEAM = new RegExp(`(${COMMON})|${HAN_FILLER}`, "u");

const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/u;
const KATAKANA = /^\p{sc=Katakana}/u;
const JAPANESE_SEAM = new RegExp(`(${COMMON})|アプリ(?!ケ)|今日|毎回|お願い|私`, "u");
/** Japanese names things in kanji and katakana; the hiragana between them is nearly all grammar. */
const JAPANESE_WORD = /\p{sc=Han}+|\p{sc=Katakana}[\p{sc=Katakana}ー]*/gu;

const HANGUL = /^\p{sc=Hangul}+$/u;
/** Korean verbs change their ends, so these are known by how they begin. */
const KOREAN_VERBS: Array<[RegExp, string]> = [
  [/^(?:않|없[어습다음네는]|안[돼되됩됨]|못[해하합함])/, "not"],
  [/^(?:사라[지져졌집짐]|없어[지져졌집짐])/, "lose"],
  [/^(?:튕|꺼[지져졌집짐])/, "crash"],
];
const KOREAN_FILLER =
  /^(?:앱[이을은]?|오늘|계속|자꾸|너무|정말|제가|저는|[좀또수때후]|할|때마다|(?:[돼되됩됨있합]|[해하][요면지고]|감사|주세)\p{L}{0,4})$/u;
/** A particle, or the "do" or "become" that makes a noun a verb, with whatever follows it. */
const KOREAN_ENDING =
  /(?<=..)(?:[하해했합할함되돼됐됩될됨][가-힣]{0,4}|입니다|에서[는도]?|으로|부터|까지|마다|[은는이가을를에로도만의와과])$|(?<=.)[을를]$/;

/** Reads a run of characters without a dictionary, so that the index is the same on every Node. */
export function segment(run: string): Segment[] {
  if (HANGUL.test(run)) return korean(run);
  if (KANA.test(run)) return run.split(JAPANESE_SEAM).filter(Boolean).flatMap(japanese);
  return run.split(HAN_SEAM).filter(Boolean).flatMap(pairs);
}

function japanese(piece: string): Segment[] {
  if (COMMON_STEM.has(piece)) return pairs(piece);
  return (piece.match(JAPANESE_WORD) ?? []).flatMap((text) => {
    if (!KATAKANA.test(text)) return pairs(text);
    // Katakana spells sounds, so only the whole has a meaning. A last long vowel is written or not, by taste.
    const stem = text.replace(/ー$/, "");
    return { text, stem, parts: stem.length > 3 ? [stem.slice(0, 3), stem.slice(-3)] : [] };
  });
}

function korean(word: string): Segment[] {
  const stem = KOREAN_VERBS.find(([start]) => start.test(word))?.[1];
  if (stem) return [{ text: word, stem, parts: [] }];
  // Spaces inside a compound are optional, which pairs take care of.
  return KOREAN_FILLER.test(word) ? [] : pairs(word.replace(KOREAN_ENDING, ""));
}

/** Overlapping pairs of characters, among which are most of the run's words. */
function pairs(run: string): Segment[] {
  const characters = [...run];
  const stem = COMMON_STEM.get(run) ?? (characters.length === 1 ? run : undefined);
  if (stem) return [{ text: run, stem, parts: [] }];
  return characters.slice(1).map((second, index) => {
    const first = characters[index] ?? "";
    return { text: first + second, stem: first + second, parts: [first, second] };
  });
}
