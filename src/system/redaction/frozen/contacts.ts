import type { Rule } from "../rules.ts";

const FILE_NAME = /\.(?:png|jpe?g|gif|svg|webp|[cm]?[jt]sx?|json|css|patch|service|tgz)$/i;

function isPhoneNumber(number: string): boolean {
  const digits = number.replace(/\D/g, "").length;
  return digits >= 8 && digits <= 15 && !/^\d{4}-\d\d-\d\d/.test(number);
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

export const CONTACT_RULES: readonly Rule[] = [
  {
    name: "e-mail address",
    quickCheck: /\w@\w/,
    pattern: /(?<![\w.+%-])[\w.+%-]{1,64}@(?:[A-Za-z\d-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![\w-]|:[\w~/]|\.\w)/g,
    accepts: (address, { input, index }) =>
      !address.startsWith("git@") && !FILE_NAME.test(address) && !input.endsWith("://", index),
  },
  {
    // These are addresses such as `a [at] b.org`, `a%40b.org` and `josé@b.org`.
    name: "e-mail address",
    quickCheck: /[[(]at[\])]|%40|＠|[À-ɏ]/,
    pattern:
      /(?<![\wÀ-ɏ.+-])[\wÀ-ɏ.+-]{1,64}(?: ?[[(]at[\])] ?|%40|＠|@(?=[\w.-]{0,63}[À-ɏ])|(?<=[À-ɏ][\w.+-]{0,63})@)(?:[a-z\dÀ-ɏ-]{1,63}(?:\.| ?[[(]dot[\])] ?)){1,8}[a-z]{2,24}(?![\w-])/g,
    accepts: (address) => !FILE_NAME.test(address),
  },
  {
    // Bare digits are more often ids, sizes or times, so a number has to be written, or announced, as a phone's.
    name: "phone number",
    quickCheck: /\d{3}[ .-]?\d{3}|\+\d/,
    pattern:
      /(?<![\w.+/=#-])(?:\+[1-9]\d{0,2}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d{1,12}(?:[ -]\d{2,8}){0,4}|\+1\.\d{3}\.\d{3}\.\d{4}|\(\d{2,4}\) ?\d{3,4}[ -]\d{4}|[2-9]\d\d([.-])\d{3}\1\d{4}|09\d\d-\d{3}-?\d{3}|(?:1[3-9]\d|0\d{1,2})-\d{4}-\d{4})(?![\w-]|[.:]\d)/g,
    accepts: (number) => isPhoneNumber(number) && !/^\+\d+\.\d+$/.test(number),
  },
  {
    name: "phone number",
    quickCheck: /\d{3}/,
    pattern:
      /(?:\b(?:(?:tele)?phone|tel|mobile|cell|whatsapp|(?:call|text|reach|ring|contact) (?:me|us)|call(?= \d{3} \d{3} \d{4}\b)|my number)(?: (?:number|no\.?|is|at|on)){0,2}|電話|电话|手機|手机|[聯联][繫系絡络](?:我|方式)|携帯|전화|연락처)[番號号碼码번호是:： ]{0,5}(?<secret>\(?\d[\d ()-]{6,16}\d)(?!\w)/gi,
    accepts: isPhoneNumber,
  },
  {
    name: "contact",
    pattern:
      /(?:(?:微信|\b(?:wechat|qq))(?:[號号]| id)?(?: ?[:：] ?|是)|\bqq[號号] ?|\b(?:line|skype|telegram|kakao(?:talk)?) id(?: is |[:：] ?))(?<secret>@?[a-z\d][\w.-]{4,31})/gi,
    accepts: (handle) => /[\d_@]/.test(handle) && !/^v?\d+\.\d/.test(handle),
  },
  {
    name: "card number",
    quickCheck: /\d{4}[ -]?\d{4}/,
    pattern:
      /(?:(?<![\w.-]|\d )(?=\d{4}[ -])|(?:card|visa|amex|卡[號号])\D{0,12})(?<secret>[3-6]\d{3}(?:(?:[ -]?\d{4}){3}|[ -]?\d{6}[ -]?\d{5}))(?![\w-]| \d)/gi,
    accepts: isCardNumber,
  },
  { name: "bank account", pattern: /\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?\d{1,3})?\b/g, accepts: isIban },
  {
    name: "identity number",
    pattern:
      /(?:\bssn|social security(?: number)?|身[份分][证證])(?: is|[字號号码碼是:：]){0,3} ?(?<secret>\d{3}-\d\d-\d{4}|\d{17}[\dX]|[A-Z][12]\d{8})/gi,
  },
  {
    name: "postal address",
    pattern:
      /\b(?:I live at|address is|address:|ship(?:ped)? to|deliver(?:ed)? to) (?<secret>\d{1,5}[A-Za-z]? (?:[A-Z][a-z]{1,20} ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Boulevard|Blvd|Way))\b/g,
  },
];
