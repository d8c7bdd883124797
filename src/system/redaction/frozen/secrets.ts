import type { Rule } from "../rules.ts";

const PLACEHOLDER = /^(?:[$%<{[(&*]+[A-Za-z_{ .-]*[>})\]%]*|[*x.•_-]+|null|nil|none|true|false|undefined|string)$/i;
const CODE = /^[A-Za-z_][A-Za-z_]*(?:(?:\.|::|->)[A-Za-z_]|[(<[])/;
const isGenerated = (value: string): boolean => /\d/.test(value) || /[a-z][A-Z].*[a-z][A-Z].*[a-z][A-Z]/.test(value);
/** Names such as `utf8_decoder_v2` have digits too, but seldom change between letters and digits so often. */
const isRandom = (value: string): boolean => (value.match(/\d[A-Za-z]/g)?.length ?? 0) >= 2;

/** Tells `password=hunter` and `token: a81f0c22` from `password: required` and `token = parser.next()`. */
function isAssignedSecret(value: string, { groups = {} }: RegExpExecArray): boolean {
  if (PLACEHOLDER.test(value)) return false;
  const isPassword = /pass|pw|senha|contrase|[密ワ비]/i.test(groups.key ?? "");
  if (/^pwd$/i.test(groups.key ?? "") && /^[/~]/.test(value)) return false;
  if (groups.quote) return isPassword || (value.length >= 8 && !value.includes(" "));
  if (CODE.test(value)) return false;
  if (groups.sign === "=") return isPassword || value.length >= 8;
  if (isPassword) return /^[!-~]+$/.test(value) && /[\d!@#$%^&*_+-].|\d|[a-z][A-Z]/.test(value);
  return value.length >= 20 || (value.length >= 8 && isGenerated(value));
}

const KEY =
  "(?<key>pass(?:wor[dt]|wd|phrase)|(?<![a-z])pwd?|contraseña|senha|mot de passe|パスワード|비밀번호|令牌|(?<=[a-z]_)pass|secret|(?<!expected )token|(?:api|access|secret|private|account|auth|license|signing|encryption)[_ -]?key|密[碼码鑰钥]|金鑰)";
const SIGN = String.raw`\\?["'\x60*]{0,2}(?<sign>[ \t]{0,8}(?:=>|:=|[=:：])[ \t]{0,8})`;
const NEEDS_KEY = /pass|pw|secret|token|key|senha|contrase|[密鑰ワ비令]/i;

export const SECRET_RULES: readonly Rule[] = [
  {
    name: "private key",
    // A key that was cut short has no end line.
    pattern:
      /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:[^-]|-(?!----)){0,16000}-----END [A-Z\d ]{0,45}-----|(?:(?:[\s>]|\\[nr]){0,20}[\w+/=]{16,16000}){0,400})/g,
  },
  { name: "GitHub token", pattern: /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{40,}/g },
  { name: "Hearsay token", pattern: /hearsay_[\da-f]{64}/g },
  {
    name: "Discord token",
    quickCheck: /\.[\w-]{6}\.[\w-]{27}|mfa\./,
    pattern: /(?<![A-Za-z\d])(?:[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,}|mfa\.[\w-]{80,})/g,
    accepts: isGenerated,
  },
  {
    name: "webhook",
    pattern:
      /(?:discord(?:app)?\.com\/api\/(?:v\d{1,2}\/)?webhooks|hooks\.slack\.com\/(?:services|workflows|triggers)|office\.com\/webhook(?:b2)?|\/open-apis\/bot\/v2\/hook)\/(?<secret>[\w/@-]{16,})/g,
  },
  { name: "JWT", pattern: /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g },
  {
    name: "API key",
    pattern:
      /(?<![A-Za-z\d])(?:sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|whsec_\w{24,}|AIza[\w-]{35,}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{24,}|A[KS]IA[A-Z\d]{16}\b|xox[a-z]-[\w-]{16,}|glpat-[\w-]{20,}|pypi-[\w-]{50,}|do[opr]_v1_\w{60,}|(?:npm|hf)_[A-Za-z\d]{30,})/g,
    accepts: (key) => !key.startsWith("sk-") || /[A-Za-z\d]{12}/.test(key),
  },
  {
    name: "API key",
    pattern:
      /\b(?:(?:xai|pplx|glrt|gldt|glptt|PMAK|tskey-[a-z]{3,8})-[\w-]{20,}|(?:r8|sbp|sntry[su]|sb_secret|nfp|pul)_[\w+/=-]{32,}|(?:key-|SK)[\da-f]{32}\b|AGE-SECRET-KEY-1\w{50,}|ATATT3[\w=-]{50,}|EAA[A-Za-z\d]{90,}(?![+/=\w])|1\/\/0[\w-]{40,}|LTAI[A-Za-z\d]{12,20}\b|AKID[A-Za-z\d]{32}\b|LS0tLS1CRUdJTi[\w+/=]{100,})/g,
    accepts: isRandom,
  },
  { name: "API key", quickCheck: /-us\d/, pattern: /\b[\da-f]{32}-us\d{1,2}\b/g },
  { name: "password", pattern: /\$(?:2[aby]\$\d\d\$[\w./]{53}|argon2(?:id|i|d)\$[\w$=,+/]{40,200})/g },
  { name: "Telegram token", quickCheck: /\d:AA/, pattern: /\d{8,10}:AA[\w-]{30,}/g },
  {
    name: "credentials",
    pattern:
      /(?:authorization["']?[ \t]{0,4}[:=][ \t]{0,4}["']?(?:[a-z]{3,10} )?|\bbearer )(?<secret>[\w.~+/-]{8,}={0,2})/gi,
    accepts: (secret) => isGenerated(secret) || secret.endsWith("="),
  },
  {
    name: "cookie",
    pattern: /\bcookie: (?<secret>[\w.-]{1,80}=[^\s"';]{8,}(?:; [\w.-]{1,80}=[^\s"';]*){0,50})/gi,
  },
  {
    name: "password",
    pattern: /:\/\/[^\s:/@]{0,200}:(?!\d{1,5}[/?#])(?<secret>[^\s"<>]{1,200})(?=@[\w[])/g,
    accepts: (secret) => !PLACEHOLDER.test(secret),
  },
  { name: "credentials", pattern: /:\/\/(?<secret>[\w-]{24,200})(?=@\w)/g },
  { name: "signature", pattern: /[?&](?:sig|(?:x-amz-|x-goog-)?signature|key)=(?<secret>[\w%+/=-]{20,})/gi },
  {
    name: "password",
    pattern:
      /(?:--password |password is:? |密[碼码][是為为] ?|curl [^\n]{0,200}?-u [\w.@-]{1,80}:)(?<secret>[!-~]{4,200})/gi,
    accepts: (secret) => /[A-Za-z]\d|\d[A-Za-z]|\d{5}/.test(secret),
  },
  {
    name: "password",
    quickCheck: /pass|mysql/i,
    pattern:
      /(?:\bpass(?:word)?:? |\bsshpass -p ?|\bmysql(?:dump)? [^\n]{0,100}?(?<= )-p)(?<secret>[A-Za-z\d!@#$%^&*]{6,64})(?![\w(./:=-]\w)/gi,
    accepts: (secret) => /^[A-Za-z]{2,}\d{2,}\W*$/.test(secret) || /[A-Za-z]\d+[a-z]{2}/.test(secret),
  },
  {
    name: "password",
    quickCheck: /@tcp\(|jdbc:oracle/,
    pattern: /(?:\bjdbc:oracle:\w{1,8}:\w{1,64}\/|\b\w{1,64}:(?=[^\s@]{1,200}@tcp\())(?<secret>[^\s@]{1,200})(?=@)/g,
    accepts: (secret) => !PLACEHOLDER.test(secret),
  },
  {
    name: "secret",
    quickCheck: /<\/|value=/,
    pattern:
      /(?:<(?:password|secret|api_?key|token)>(?=[^<\s]{3,200}<\/)|(?:key|name)="[\w.:]{0,40}(?:password|secret|api_?key|token)" value=")(?<secret>[^<"\s]{3,200})/gi,
    accepts: (secret) => !PLACEHOLDER.test(secret),
  },
  {
    // Wording such as "my token is …" is common in prose, so the value counts only if it looks generated.
    name: "secret",
    pattern:
      /(?:(?:token|secret|(?<![a-z])key|key-data|_auth|"auth"|sess(?:ion)?_?id)(?: is| was)?["'`*]{0,2}(?:\s{0,3}[:=]\s{0,3}|\s)["'`]?|[?&]code=|(?:reset[-_]?password|password[-_/]?reset|magic[-_]?link)\/)(?<secret>[\w+/-]{20,500}={0,2})/gi,
    accepts: (secret) => isRandom(secret) && (/[A-Za-z\d]{16}/.test(secret) || !/[a-z]{4}/.test(secret)),
  },
  {
    name: "secret",
    quickCheck: NEEDS_KEY,
    pattern: new RegExp(String.raw`${KEY}${SIGN}\\?(?<quote>["'\x60])(?<secret>[^"'\x60\n]{3,4000})`, "gi"),
    accepts: isAssignedSecret,
  },
  {
    name: "secret",
    quickCheck: NEEDS_KEY,
    pattern: new RegExp(String.raw`${KEY}${SIGN}(?![:=])(?<secret>[^\s"'\x60,;&\u3000-\uffff]{3,4000})`, "gi"),
    accepts: isAssignedSecret,
  },
];
