import type { Cursor } from "../cursor.ts";
import { appendLine, type Message, takeLine } from "./messages.ts";
import { CLOCK, DAY, respellStamp, withoutMarks } from "./stamps.ts";

const WEEKDAY = String.raw`[(（]?[\p{L}\p{M}.-]{1,14}[)）]?`;
const WRITTEN_DAY = String.raw`[a-z]{3,9} \d\d?, \d{4}|\d\d? [a-z]{3,9} \d{4}`;
const DAY_LINE = new RegExp(
  String.raw`^(?:${WEEKDAY},?\s)?(?<day>${DAY}|${WRITTEN_DAY})(?:,?\s?${WEEKDAY})?\s*$`,
  "iu",
);
/** Phones put tabs between the time, the name and the text. The desktop app puts spaces. */
const PHONE_START = new RegExp(String.raw`^(${CLOCK})\t`, "iu");
const DESKTOP_START = new RegExp(String.raw`^(?=\D{0,3}\d\d?:)(${CLOCK}) `, "iu");
/** The chat's name and the date of saving may come before the first day. */
const MAX_TITLE_LINES = 2;
/** A message of several lines is quoted as in CSV. LINE allows 10,000 characters. */
const QUOTED = /^"((?:[^"]|""){1,20000})" *(?:\n|$)/;

const MEDIA =
  "photos?|stickers?|videos?|voice message|audio|file|contact|location|gift|albums?|notes?|fotos?|datei|sprachnachricht|vidéos?|fichier|message vocal|vídeos?|archivo|arquivo|mensaje de voz|mensagem de voz|figurinha|" +
  "写真|画像|スタンプ|動画|ボイスメッセージ|ファイル|連絡先|位置情報|アルバム|ノート|照片|[圖图]片|[貼贴][圖图]|影片|视频|語音訊息|语音[消信]息|檔案|文件|聯絡資訊|相簿|記事本|사진|스티커|이모티콘|동영상|음성 ?메시지|파일|연락처|" +
  "รูป(?:ภาพ)?|สติ๊?กเกอร์|วิดีโอ|ข้อความเสียง|ไฟล์";
const PHONE_PLACEHOLDER = new RegExp(String.raw`^(?:\[(?:${MEDIA})\]|☎.{0,60})$`, "i");
const DESKTOP_PLACEHOLDER = new RegExp(`^(?:${MEDIA}|☎.{0,60})$`, "i");
/** Up to three words. Scripts without capitals often lack spaces too, so there only a short word counts. */
const NAME = String.raw`[^\s,，。、]{1,20}(?: (?!(?:I|It|We|They|He|She)\b)(?:\p{Lu}[^\s,:]{0,19}|[^\p{Ll}\s,，。、]{1,6})){0,2}`;
const NAMES = `${NAME}(?:(?:, ?|、| and )${NAME}){0,4}`;
const UNSENT_WORDS =
  "(?:[Uu]nsent a message|[Mm]essage unsent|が?(?:メッセージの)?送信を取り消しました|已?收回訊息|撤回了?(?:一条)?[消信]息|(?:님이 )?메시지를? (?:보내기를 |전송을 )?취소했습니다|ยกเลิกข้อความ(?:แล้ว)?)[.。]?$";
const PHONE_UNSENT = new RegExp(`^(?:You )?${UNSENT_WORDS}`, "u");
const GROUP_WORDS =
  `(?:(?:joined|left) the (?:group|chat)|(?:invited|added) ${NAMES} to the group|が?(?: ?${NAMES} ?を)?グループに(?:参加|招待|追加)しました|が?グループを退会しました|` +
  `已?(?:加入|退出|離開|离开)了?(?:群組|群组|聊天)|已?新增 ?${NAMES} ?至群組|(?:님이 )?그룹(?:에 참여했|을 나갔)습니다|เข้าร่วมกลุ่ม|ออกจากกลุ่ม)[.。]?$`;
/** The desktop app writes these as it does messages. */
const DESKTOP_NOTICE = new RegExp(`^(?=.{1,200}$)${NAME} ?(?:${GROUP_WORDS}|${UNSENT_WORDS})`, "u");
const MAX_NAME_WORDS = 3;
/** Unlike the usual first word of a sentence, a further part of a name. */
const NAME_WORD = /^(?!(?:I|It|The|This|My|We|When|Hi|Hello)$)[^\p{Ll}\s][^\s,:?!，。？！]{0,19}$/u;

/** The pattern that starts each message, if these first lines are a LINE chat. */
export function findLineLayout(lines: string[]): RegExp | undefined {
  const plain = lines.slice(0, MAX_TITLE_LINES + 2).map(withoutMarks);
  const day = plain.findIndex((line) => DAY_LINE.test(line));
  const next = (day >= 0 && plain[day + 1]) || "";
  if (PHONE_START.test(next)) return PHONE_START;
  const isNamed = plain[0]?.startsWith("[LINE]") || (day === 0 && /\p{L}/u.test(plain[0] ?? ""));
  return isNamed && DESKTOP_START.test(next) ? DESKTOP_START : undefined;
}

export async function* readLine(cursor: Cursor, layout: RegExp): AsyncGenerator<Message> {
  const finish = layout === PHONE_START ? readPhoneMessage : desktopReader(cursor.text);
  let day: string | undefined;
  let open: Message | undefined;
  for (let line = cursor.line, raw = await takeLine(cursor); raw !== undefined; raw = await takeLine(cursor)) {
    const text = withoutMarks(raw);
    const [start, clock = ""] = layout.exec(text) ?? [];
    const date = DAY_LINE.exec(text)?.groups?.day;
    // A date with no message after it is a line of someone's text.
    if (date && layout.test(withoutMarks(cursor.text.slice(0, 100)).trimStart())) day = date;
    else if (start && day) {
      if (open) yield finish(open);
      open = { line, stamp: respellStamp(day, clock), body: text.slice(start.length) };
      if (layout === PHONE_START) open.body += takeRestOfQuote(cursor, open.body);
    } else if (open) appendLine(open, text);
    line = cursor.line;
  }
  if (open) yield finish(open);
}

/** The further lines of a quoted message, which may look like the starts of other messages. */
function takeRestOfQuote(cursor: Cursor, nameAndText: string): string {
  const first = nameAndText.slice(nameAndText.indexOf("\t") + 1);
  if (!first.startsWith('"')) return "";
  const length = QUOTED.exec(`${first}\n${cursor.text.slice(0, 20_000)}`)?.[0].length ?? 0;
  return length > first.length + 1 ? `\n${withoutMarks(cursor.take(length - first.length - 1)).trimEnd()}` : "";
}

function readPhoneMessage(message: Message): Message {
  const [, author, written = ""] = /^([^\t\n]*)\t(.*)$/s.exec(message.body) ?? [];
  const text = written.trim();
  const isQuoted = text.includes("\n") && text.startsWith('"') && text.endsWith('"');
  const body = isQuoted ? text.slice(1, -1).replaceAll('""', '"').trim() : text;
  const name = author?.trim();
  const isUnsent = PHONE_UNSENT.test(name && body.startsWith(name) ? body.slice(name.length).trimStart() : body);
  return { ...message, author: name, body: PHONE_PLACEHOLDER.test(body) || isUnsent ? "" : body };
}

/** Nothing marks where a name ends, so it is taken to be the words that all of a person's messages start with. */
function desktopReader(head: string): (message: Message) => Message {
  const byFirstWord = new Map<string, string[][]>();
  for (const line of new Set(head.split("\n").flatMap((each) => withoutMarks(each).split(DESKTOP_START)[2] ?? []))) {
    if (DESKTOP_NOTICE.test(line)) continue;
    const [first = "", ...words] = line.trim().split(" ", MAX_NAME_WORDS + 1);
    const starts = byFirstWord.get(first) ?? [];
    starts.push(words.slice(0, -1));
    byFirstWord.set(first, starts);
  }
  const nameLengths = new Map([...byFirstWord].map(([first, starts]) => [first, 1 + countSharedWords(starts)]));
  return (message) => {
    const text = message.body.trim();
    if (DESKTOP_NOTICE.test(text)) return message;
    const words = text.split(/[ \n]/, MAX_NAME_WORDS);
    const author = words.slice(0, nameLengths.get(words[0] ?? "") ?? 1).join(" ");
    const body = text.slice(author.length).trim();
    return { ...message, author, body: DESKTOP_PLACEHOLDER.test(body) ? "" : body };
  };
}

function countSharedWords([first = [], ...others]: string[][]): number {
  if (others.length === 0) return 0;
  const end = first.findIndex((word, at) => !NAME_WORD.test(word) || others.some((other) => other[at] !== word));
  return end < 0 ? first.length : end;
}
