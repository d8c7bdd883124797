import { UNKNOWN } from "../../core/records/common.ts";
import { type ParsedText, stem } from "./parse-text.ts";

const SAMPLE_CHARACTERS = 600;

const SCRIPTS: ReadonlyArray<readonly [language: string, letters: RegExp]> = [
  ["ko", /\p{sc=Hangul}/gu],
  ["zh", /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu],
  ["ru", /\p{sc=Cyrillic}/gu],
  ["ar", /\p{sc=Arabic}/gu],
  ["he", /\p{sc=Hebrew}/gu],
  ["el", /\p{sc=Greek}/gu],
  ["th", /\p{sc=Thai}/gu],
  ["hi", /\p{sc=Devanagari}/gu],
  ["bn", /\p{sc=Bengali}/gu],
  ["ta", /\p{sc=Tamil}/gu],
];

// Common characters that only one of the two ways of writing Chinese has.
const TRADITIONAL =
  /[這個們來說為會時後開關問題無沒點設選擇錯誤閃啟動應該還過對麼嗎請謝體檔資訊顯載裝號碼帳戶現發見讓從與機畫連線軟價錢記錄議歡樣輸單儲鍵頁網視腦電讚覺買費複換變統亂當氣壞難]/g;
const SIMPLIFIED =
  /[这个们来说为会时开关问题无没点设选择错误闪启动应该还过对么吗请谢体档资讯显载装号码账户现发见让从与机画连线软价钱记录议欢样输单储键页网视脑电赞觉买费复换变统乱当气坏难]/g;

const COMMON_WORDS = {
  en: "no at if or we has will the and is it to of in for with not this that when on my you are was have but does doesnt cant should be i very after from how what can add error thanks thank good great love nice app works please hello awesome cool best fun like game wrong fails use",
  es: "el la los las que es una por para con pero cuando muy está funciona aplicación gracias puedo se del al hola no abre cierra desde actualización de en",
  pt: "não uma que com para muito está quando mas obrigado funciona aplicativo meu você os ao consigo de abre trava depois atualização",
  fr: "le la les est une pas je que pour avec dans quand très ne des et merci fonctionne bonjour du au de plante depuis après lapplication",
  de: "der die das ist nicht und ich ein eine mit wenn nach bei sehr funktioniert danke beim wird auf mehr dem stürzt seit geht kann",
  it: "il che non una per con quando molto è funziona grazie della sono si dopo di",
  nl: "het een niet ik van en wanneer werkt bij maar ook voor mijn bedankt",
  pl: "nie się jest na że działa po bardzo aplikacja jak mogę dziękuję",
  tr: "bir ve bu için çok değil uygulama ama çalışmıyor sonra hata teşekkürler",
  id: "yang dan tidak saya ini bisa dengan untuk aplikasi sudah tolong di",
  vi: "không tôi và là khi có này cho các",
  sv: "och inte är att det jag på när fungerar för tack efter appen",
  da: "og ikke er det jeg på når virker af tak efter appen",
  fi: "ei ja että kun toimi sovellus kiitos mutta jälkeen",
  cs: "se není že když nefunguje aplikace děkuji po při jsem nejde",
  ro: "nu și este când după aplicația funcționează mulțumesc pentru",
  hu: "nem az és hogy egy működik amikor alkalmazás köszönöm után",
};

const LANGUAGES_OF_WORD = new Map<string, string[]>();
for (const [language, words] of Object.entries(COMMON_WORDS)) {
  for (const word of words.split(" ").map(stem)) {
    LANGUAGES_OF_WORD.set(word, [...(LANGUAGES_OF_WORD.get(word) ?? []), language]);
  }
}

const occurrences = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/**
 * Whether the classifier has cue words for the language: English and Chinese. Text of unknown language counts too,
 * since it is mostly names and code.
 */
export function isReadable(language: string): boolean {
  return language === UNKNOWN || /^(?:en|zh)\b/.test(language);
}

/**
 * The report's language as a BCP 47 tag, judged by its script, then by special letters, then by common words.
 *
 * It leans to English, because a report that is taken for another language waits for a person and is answered in that
 * language. Of 7,462 mostly English reports it calls 11 foreign, where eld calls 74, such as "hello all". On text that
 * really is foreign, eld is the more accurate.
 */
export function detectLanguage({ title, prose, titleWords, bodyWords }: ParsedText): string {
  const sample = `${title} ${prose.slice(0, SAMPLE_CHARACTERS)}`;
  return byScript(sample) ?? byOwnLetters(sample) ?? byCommonWords([...titleWords, ...bodyWords.slice(0, 100)]);
}

function byScript(sample: string): string | undefined {
  if (!/[\u0370-\u1fff\u3040-\ud7af]/.test(sample)) return undefined;
  // Reports in any language are full of English names, so one letter of the script for every two Latin words is enough.
  const enough = Math.max(1, occurrences(sample, /[a-z]+/gi) / 2);
  const [language] = SCRIPTS.find(([, letters]) => occurrences(sample, letters) >= enough) ?? [];
  if (language === "ru" && /[ђјљњћџ]/i.test(sample)) return "sr";
  if (language === "ar" && /[ٹڈڑںے]/.test(sample)) return "ur";
  if (language === "ru" && /[іїєґ]/i.test(sample)) return "uk";
  if (language === "ar" && /[پچژگ]/.test(sample)) return "fa";
  if (language !== "zh") return language;
  // Chinese borrows a lone の for style. The other characters are forms that only Japanese has.
  if (/[\u3041-\u306d\u306f-\u30fa込働畑発図売読実対気駅検圧変]/.test(sample)) return "ja";
  const lead = occurrences(sample, TRADITIONAL) - occurrences(sample, SIMPLIFIED);
  if (lead === 0) return "zh";
  return lead > 0 ? "zh-Hant" : "zh-Hans";
}

/** Letters that one language has to itself. They count when several words have them, since one may be a name. */
const OWN_LETTERS = Object.entries({
  vi: /[ơưđ\u1ea0-\u1ef9]/,
  tr: /[ığ]/,
  pl: /[łąężźś]/,
  cs: /[řěů]/,
  hu: /[őű]/,
  ro: /[șț]/,
});

function byOwnLetters(sample: string): string | undefined {
  if (!/[\u0100-\u024f\u1ea0-\u1ef9]/.test(sample)) return undefined;
  const words = sample.split(/\s+/);
  const enough = Math.max(2, words.length / 10);
  return OWN_LETTERS.find(([, letters]) => words.filter((word) => letters.test(word)).length >= enough)?.[0];
}

function byCommonWords(words: string[]): string {
  const votes = new Map<string, number>();
  for (const word of words) {
    for (const language of LANGUAGES_OF_WORD.get(word) ?? []) votes.set(language, (votes.get(language) ?? 0) + 1);
  }
  const english = votes.get("en") ?? 0;
  const [language, most] = [...votes].sort((a, b) => b[1] - a[1])[0] ?? [UNKNOWN, 0];
  if (most >= 2 && most > english) return language;
  return english > 0 ? "en" : UNKNOWN;
}
