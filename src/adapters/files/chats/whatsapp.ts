import type { Cursor } from "../cursor.ts";
import { appendLine, type Message, takeLine } from "./messages.ts";
import { CLOCK, DAY, respellStamp, withoutMarks } from "./stamps.ts";

const STAMP = String.raw`(?<day>${DAY}),?\s(?:(?:à|às|um|a las|kl\.?|เวลา)\s)?(?<clock>${CLOCK})`;
/** How a message starts on iOS and the desktop, on Android, on old iPhones, and when it is copied from the web app. */
const LAYOUTS = [
  String.raw`\[${STAMP}\]\s`,
  String.raw`${STAMP}\s[-–]\s`,
  String.raw`${STAMP}:\s`,
  String.raw`\[(?<clock>${CLOCK}),\s(?<day>${DAY})\]\s`,
].map((start) => new RegExp(`^${start}`, "i"));
const AUTHOR = /^([^\n]{1,80}?)\s?(?::(?:[ \u00a0]|$)|：)/;
/** A program's log starts its lines as a chat does. */
const LOG_LEVEL =
  /\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL)\b|^(?:info|warn(?:ing)?|error|debug)$/;

/** iOS puts this mark before the words that WhatsApp itself wrote. */
const APP_MARK = "\u200e";
const NOTICE_WORDS =
  /end-to-end|\b(?:call|added|removed|left|joined|changed|created|pinned|admin|contact|deleted|omitted|disappearing|security code|waiting for)\b|ende-zu-ende|anruf|hinzugefügt|entfernt|verlassen|beigetreten|geändert|bout en bout|appel|ajouté|rejoint|extremo a extremo|llamada|añadió|se unió|ponta a ponta|ligação|chamada|adicionou|entrou|通話|通话|加密|暗号化|암호화|통화|เข้ารหัส|การโทร/i;
const EDITED =
  /<[^<>\n]{0,30}(?:was edited|wurde bearbeitet|été modifié|se editó|editad[ao]|編集|編輯|编辑|수정|편집|แก้ไข)[^<>\n]{0,20}>$/i;
const DELETED =
  /^(?:(?:this message was|message) deleted|you deleted this message|diese nachricht wurde gelöscht|du hast diese nachricht gelöscht|ce message a été supprimé|vous avez supprimé ce message|se eliminó este mensaje|este mensaje fue eliminado|eliminaste este mensaje|mensagem apagada|es[st]a mensagem foi apagada|você apagou es[st]a mensagem|このメッセージは削除されました|このメッセージを削除しました|(?:此|這則|这条)(?:訊息|消息)已被?[刪删]除|[你您]已?[刪删]除了?(?:此|這則|这条)(?:訊息|消息)|삭제된 메시지입니다|이 메시지[는가] 삭제되었습니다|이 메시지를 삭제했습니다|ข้อความนี้ถูกลบ(?:แล้ว)?|คุณลบข้อความนี้(?:แล้ว)?)[.。]?$/i;
/** Android writes these with no mark. `null` stands for a call, or a picture that could be viewed once. */
const NO_WORDS =
  /^(?:null|missed (?:voice|video) call|live location shared|live-standort wird geteilt\.?|waiting for this message)$/i;
const OMITTED =
  "omitted|weggelassen|ausgeschlossen|ausgelassen|omise?|absente?|omitid[oa]|ocult(?:ad)?[oa]|não revelado|省略|略去|略過|忽略|含まれていません|なし|생략|제외|ไม่รวม|ไม่มีสื่อ";
const MEDIA =
  "image|video|audio|sticker|gif|document|contact card|bild|dokument|kontaktkarte|vidéo|imagen|imagem|vídeo|áudio|documento|figurinha";
/** People also write "<50 frames omitted>", so Android's brackets count only around its own words for a file. */
const BRACKETED =
  `(?:(?:${MEDIA}|(?:multi)?m[eéí]dias?|medien|archivo|arquivo|ficheiro|fichier|de|note|message|voice|view once) ){1,4}(?:${OMITTED})s?|` +
  `(?=[^<>\\n]{0,15}(?:${OMITTED}))[^<>\\n]{0,10}(?:媒[体體]|影音|メディア|미디어|สื่อ)[^<>\\n]{0,15}`;
/** What stands for a file in an export without media. A caption may come before it or on the next line. */
const PLACEHOLDER = new RegExp(
  String.raw`^<(?:${BRACKETED})>$|^(?:${MEDIA}) (?:${OMITTED})$|${APP_MARK}[^${APP_MARK}\n]{0,30}(?:${OMITTED})[^\n ]{0,8}$`,
  "gim",
);
const ATTACHED =
  "(?:file )?attached|anhang|datei angehängt|pièce jointe|fichier joint|(?:archivo )?adjunto|anexado|(?:arquivo |ficheiro )?anex(?:ad)?o|[^<>()\\n]{0,6}(?:添付|附件|附加|첨부|แนบ)[^<>():：\\n]{0,6}";
const ATTACHMENT = new RegExp(
  String.raw`<(?:${ATTACHED})\s?[:：]\s?([^<>\n]{1,255})>|^([^\n]{1,255}\.\w{2,5}) ?[(（](?:${ATTACHED})[)）]$`,
  "gim",
);

/** The pattern that starts each message, if these first lines are a WhatsApp chat. */
export function findWhatsAppLayout(lines: string[]): RegExp | undefined {
  const plain = lines.map(withoutMarks);
  const layout = LAYOUTS.find((start) => start.test(plain[0] ?? ""));
  if (!layout) return undefined;
  const texts = plain.filter((line) => layout.test(line)).map((line) => line.replace(layout, ""));
  const starts = texts.map((text) => AUTHOR.exec(text)?.[1] ?? text.slice(0, 40));
  const isLog = starts.filter((start) => LOG_LEVEL.test(start)).length * 2 >= starts.length;
  return !isLog && texts.some((text) => AUTHOR.test(text) || /whatsapp|end-to-end/i.test(text)) ? layout : undefined;
}

/** A line that does not start in the file's own layout continues the message above it. */
export async function* readWhatsApp(cursor: Cursor, layout: RegExp): AsyncGenerator<Message> {
  let open: Message | undefined;
  let chatName: string | undefined;
  for (let line = cursor.line, text = await takeLine(cursor); text !== undefined; text = await takeLine(cursor)) {
    const start = layout.exec(withoutMarks(text.slice(0, 100)).trimStart());
    if (start) {
      if (open) yield readMessage(open, chatName);
      const { day = "", clock = "" } = start.groups ?? {};
      open = splitAuthor({ line, stamp: respellStamp(day, clock), body: after(text.trimStart(), start[0].length) });
      chatName ??= open.body.startsWith(APP_MARK) && NOTICE_WORDS.test(open.body) ? open.author : "";
    } else if (open) appendLine(open, text);
    line = cursor.line;
  }
  if (open) yield readMessage(open, chatName);
}

/** The text after its first `length` visible characters, with the marks that it has from there on. */
function after(text: string, length: number): string {
  let end = length;
  while (withoutMarks(text.slice(0, end)).length < length) end++;
  return text.slice(end);
}

function splitAuthor(message: Message): Message {
  const [start, name = ""] = AUTHOR.exec(message.body) ?? [];
  // The colon is inside quotes in a notice such as: Ann changed the group name to "Beta: Android"
  const [rest = ""] = message.body.slice(start?.length).split("\n", 1);
  const isInQuotes = hasOddQuotes(name) && hasOddQuotes(rest) && !/[\da-z]["”][^"“„«「]*$/i.test(name);
  if (!start || isInQuotes) return message;
  return { ...message, author: withoutMarks(name).replace(/^~\s/, "").trim(), body: message.body.slice(start.length) };
}

function hasOddQuotes(text: string): boolean {
  return (text.match(/["“”„«»「」]/g)?.length ?? 0) % 2 === 1;
}

/** iOS writes a notice under the name of the person it is about, or of the chat, which the first notice shows. */
function readMessage(written: Message, chatName: string | undefined): Message {
  const message = withoutAppWords(written);
  const { author = "", body } = message;
  const isMarked = written.body.startsWith(APP_MARK) && body === withoutMarks(written.body).trim();
  const isNotice = isMarked && (author === chatName || body.includes(author) || NOTICE_WORDS.test(body));
  return isNotice ? { ...message, author: undefined } : message;
}

function withoutAppWords(message: Message): Message {
  const attachments: string[] = [];
  const body = withoutMarks(message.body.replace(PLACEHOLDER, ""))
    .replace(ATTACHMENT, (_, onIos?: string, onAndroid?: string) => {
      attachments.push((onIos ?? onAndroid ?? "").trim());
      return "";
    })
    .trim()
    .replace(EDITED, "")
    .replace(PLACEHOLDER, "")
    .trim();
  return { ...message, attachments, body: DELETED.test(body) || NO_WORDS.test(body) ? "" : body };
}
