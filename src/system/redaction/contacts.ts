import tlds from "tlds" with { type: "json" };
import { readLinks } from "./links.ts";
import { type Finding, findAll, type Rule } from "./rules.ts";
import { isInNote, matchAt, textBefore } from "./text.ts";

const DOMAIN_ENDINGS: ReadonlySet<string> = new Set([...tlds, "example", "test", "invalid", "internal", "corp", "lan"]);
/** What comes before `user@host` when that is a place to connect to, a prompt or a label in Kotlin. */
const NOT_A_MAILBOX = /(?::\/\/(?:[^\s/@]*:)?|redacted: \w+\]|\b(?:ssh|sftp|mosh|ssh-copy-id)(?: -\w(?: \S+)?)* )$/;

function isEmailAddress(address: string, { input, index }: RegExpExecArray): boolean {
  const [user = "", domain = ""] = address.split(/@|%40| ?[[({]at[\])}] ?| at /i);
  const ending = /[a-z]+$/i.exec(domain)?.[0] ?? "";
  if (!DOMAIN_ENDINGS.has(ending.toLowerCase()) || /^(?:git|this|super|return)$/.test(user)) return false;
  // A version or a pixel density: pkg@1.0.0-beta.dev, icon@2x.zip.
  if (/^v?\d+(?:\.\d|\.x\b|x\b)/.test(domain) || (/^[A-Z]\w*\.[a-z]+$/.test(domain) && user.length < 3)) return false;
  return !NOT_A_MAILBOX.test(textBefore(input, index, 80));
}

function isPhoneNumber(number: string): boolean {
  const digits = number.replace(/\D/g, "").length;
  return (
    digits >= 7 &&
    digits <= 15 &&
    !/^\d{4}([./-])\d\d?\1\d\d?\b|^\+?\d+\.\d+$|^\d{1,3}(?:\.\d{1,3}){3}$|^\d\d?\.\d\d?\.\d{3}/.test(number)
  );
}

/** Luhn's check, which nine in ten other numbers fail. */
function isCardNumber(number: string): boolean {
  const digits = [...number.replace(/\D/g, "")].reverse().map(Number);
  const sum = digits.reduce(
    (total, digit, index) => total + (index % 2 ? ((2 * digit) % 10) + Number(digit > 4) : digit),
    0,
  );
  return sum % 10 === 0;
}

function isIban(account: string): boolean {
  const plain = account.replaceAll(" ", "");
  const digits = [...(plain.slice(4) + plain.slice(0, 4))].map((character) => Number.parseInt(character, 36)).join("");
  return BigInt(digits) % 97n === 1n;
}

const CARD = String.raw`(?:[3-6]\d{3}|2[2-7]\d\d)(?<gap>[ .-]?)(?:\d{4}\k<gap>\d{4}\k<gap>\d{4}(?:\d{3})?|\d{6}\k<gap>\d{4,5})`;
const EXPIRY = String.raw`[\s,;|/(]{1,4}(?:exp[a-z.]{0,7}(?: date)?:? ?|valid thru )?(?:(?:0?[1-9]|1[0-2]) ?[/|-] ?(?:20)?\d\d|(?:0[1-9]|1[0-2])[23]\d)\b(?:[\s,;|/]{1,4}(?:cv[vc]2?:? ?)?\d{3,4}\b)?`;

function isCard(text: string, { input, index, groups }: RegExpExecArray): boolean {
  const number = groups?.number ?? "";
  if (!isCardNumber(number)) return false;
  const before = textBefore(input, index, 40);
  if (groups?.expiry || /card|visa|amex|\b(?:cc|pan)\b|卡/i.test(before)) return true;
  // A row of numbers, or digits that something else names, pass Luhn's check one time in ten.
  if (/\d $/.test(before) || /^ \d{4}/.test(input.slice(index + text.length, index + text.length + 5))) return false;
  if (/\D/.test(number)) return true;
  return (
    /^(?:4\d{15}|5[1-5]\d{14}|3[47]\d{13})$/.test(number) &&
    /(?:^|\n|\b(?:with|using|use|used|is) )$/.test(before) &&
    !/\bid\b/i.test(before)
  );
}

/** Details that their own shape gives away. */
const RULES: readonly Rule[] = [
  {
    name: "e-mail address",
    quickCheck: /[\wÀ-ɏ](?:@|%40)[\wÀ-ɏ]|[[({]at[\])}]/i,
    pattern:
      /(?<![\wÀ-ɏ.+-])(?:[\wÀ-ɏ.+-]|(?<=\w)'(?=\w)|%2B){1,64}(?:@|%40| ?[[({]at[\])}] ?)(?:[a-z\dÀ-ɏ-]{1,63}(?:\.| ?[[({]dot[\])}] ?)){1,8}[a-z]{2,24}(?![\w(-]|:[\w~/]|\.[a-z\d])/gi,
    accepts: isEmailAddress,
  },
  {
    name: "e-mail address",
    quickCheck: / dot /,
    pattern: /(?<![\w.+-])[\w.+-]{1,64}(?: dot \w{1,32})? at (?:[a-z\d-]{1,63} dot ){1,3}[a-z]{2,24}\b/g,
    accepts: isEmailAddress,
  },
  {
    // Bare digits are more often ids, sizes or times, so a number has to be written as a phone's.
    name: "phone number",
    quickCheck: /\d{3}[ .-]\d{3}|\+\d/,
    pattern:
      /(?<![\w.+/=#-])(?:\(?\+[1-9]\d{0,2}\)?[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d{1,12}(?:[ -]\d{2,8}){0,5}|\+\d{1,3}(?:\.\d{1,4}){3,5}|\(\d{2,4}\) ?\d{3,5}[ -]\d{4}|(?:1-)?[2-9]\d\d([.-])\d{3}\1\d{4}|09\d\d-\d{3}-?\d{3}|(?:1[3-9]\d|0\d{1,2})-\d{4}-\d{4})(?![\w-]|[.:]\d)/g,
    accepts: (number) => isPhoneNumber(number) && number.replace(/\D/g, "").length >= 9,
  },
  {
    name: "card number",
    quickCheck: /\d{4}[ .-]?\d{4}/,
    pattern: new RegExp(String.raw`(?<![\w.-])(?<number>${CARD})(?![\w-]|\.\d)(?<expiry>${EXPIRY})?`, "gi"),
    accepts: isCard,
  },
  {
    name: "bank account",
    pattern: /\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?\d{1,3})?\b/g,
    accepts: (account) => account.length >= 15 && isIban(account),
  },
  {
    name: "contact",
    quickCheck: /微信|wechat|qq| id(?: is|:)/i,
    pattern:
      /(?:(?:微信|\b(?:wechat|qq))(?:[號号]| id)?(?: ?: ?|是)|\bqq[號号] ?|\b(?:line|skype|telegram|kakao(?:talk)?) id(?: is |: ?))(?<secret>@?[a-z\d][\w.-]{4,31})/gi,
    accepts: (handle) => /[\d_@]/.test(handle) && !/^v?\d+\.\d/.test(handle),
  },
  {
    name: "postal address",
    pattern:
      /\b(?:I live at |[Aa]ddress(?: is |["*]{0,2}:\*{0,2} ?"?)|(?:ship(?:ped)?|deliver(?:ed)?) to )(?<secret>\d{1,5}[A-Za-z]? (?:[A-Z][a-z]{1,20} ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Boulevard|Blvd|Way|Terrace|Court|Place))\b/g,
  },
];

/** Numbers that only a name gives away, in any syntax that can introduce a secret. */
const NAMED: ReadonlyArray<{ name: string; label: RegExp; number: RegExp; accepts?(number: string): boolean }> = [
  {
    name: "phone number",
    label:
      /(?:(?:(?<!i|micro|head|smart)phone|mobile|\b(?:tel|cell|fax|msisdn|telefono?|téléphone|whatsapp)|\b(?:call|text|reach|ring|contact) (?:me|us)|\bcall(?= \d{3} \d{3} \d{4}\b)|\bmy number)(?:[ _-]?(?:number|num|no|#))?\.?(?: (?:at|on))?|(?:電話|电话|手機|手机|携帯|전화|연락처)[番號号碼码번호]{0,2}|[聯联][繫系絡络](?:我|方式))/gi,
    number: /\(?\+?\d(?:[\d ().-]|\/(?= ?\d{3})){5,20}\d(?!\w)/y,
    accepts: isPhoneNumber,
  },
  {
    name: "identity number",
    label:
      /\b(?:ssn|social[ _]security|passport|national[ _]id)(?:[ _]?(?:number|no\.?))?|(?:身[份分][证證]|[护護]照)[字號号码碼]{0,2}/gi,
    number: /(?:\d{3}[ -]\d\d[ -]\d{4}|\d{17}[\dX]|[A-Z]{0,2}\d{7,9})(?!\w)/y,
  },
];
const BEFORE_NUMBER = /\s{0,8}\\{0,7}["'`]?/y;

export function findContacts(text: string): Finding[] {
  const findings = findAll(text, RULES);
  if (!/\d\d[ .-]?\d\d[ .-]?\d/.test(text)) return findings;
  for (const { name, label, number, accepts } of NAMED) {
    for (const { 0: written, index } of text.matchAll(label)) {
      if (isInNote(text, index)) continue;
      for (const link of readLinks(text, index + written.length)) {
        const start = link.end + (matchAt(BEFORE_NUMBER, text, link.end)?.[0].length ?? 0);
        const found = matchAt(number, text, start)?.[0];
        if (found && accepts?.(found) !== false) findings.push({ start, end: start + found.length, name });
      }
    }
  }
  return findings;
}
