export interface Finding {
  start: number;
  end: number;
  name: string;
}

/** Every repeat in a pattern is bounded or starts at a fixed mark, so that no input makes it backtrack for long. */
interface Rule {
  name: string;
  /** With a group named `secret`, which must end the match, only that part is removed. */
  pattern: RegExp;
  /** A cheap test that spares most texts the pattern. */
  needs?: RegExp;
  accepts?(secret: string, match: RegExpExecArray): boolean;
}

export function findAll(text: string, rules: readonly Rule[]): Finding[] {
  const findings: Finding[] = [];
  for (const { name, pattern, needs, accepts } of rules) {
    if (needs && !needs.test(text)) continue;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const secret = match.groups?.secret ?? match[0];
      const end = match.index + match[0].length;
      if (secret.startsWith("[redacted") || accepts?.(secret, match) === false) continue;
      findings.push({ start: end - secret.length, end, name });
    }
  }
  return findings;
}

const PLACEHOLDER = /^(?:[$%<{[(&*]+[A-Za-z_{ .-]*[>})\]%]*|[*x.•_-]+|null|nil|none|true|false|undefined|string)$/i;
const CODE = /^[A-Za-z_][A-Za-z_]*(?:(?:\.|::|->)[A-Za-z_]|[(<[])/;
const isGenerated = (value: string): boolean => /\d/.test(value) || /[a-z][A-Z].*[a-z][A-Z].*[a-z][A-Z]/.test(value);

/** Tells `password=hunter` and `token: a81f0c22` from `password: required` and `token = parser.next()`. */
function isAssignedSecret(value: string, { groups = {} }: RegExpExecArray): boolean {
  if (PLACEHOLDER.test(value)) return false;
  const isPassword = /pass|pwd|密/i.test(groups.key ?? "");
  if (/^pwd$/i.test(groups.key ?? "") && /^[/~]/.test(value)) return false;
  if (groups.quote) return isPassword || (value.length >= 8 && !value.includes(" "));
  if (CODE.test(value)) return false;
  if (groups.sign === "=") return isPassword || value.length >= 8;
  if (isPassword) return /^[!-~]+$/.test(value) && /[\d!@#$%^&*_+-].|\d|[a-z][A-Z]/.test(value);
  return value.length >= 20 || (value.length >= 8 && isGenerated(value));
}

const KEY =
  "(?<key>pass(?:word|wd|phrase)|(?<![a-z])pwd|(?<=[a-z]_)pass|secret|(?<!expected )token|(?:api|access|secret|private|account|auth|license|signing|encryption)[_ -]?key|密[碼码鑰钥]|金鑰)";
const SIGN = String.raw`\\?["'\x60*]{0,2}(?<sign>[ \t]{0,8}(?:=>|:=|[=:：])[ \t]{0,8})`;
const NEEDS_KEY = /pass|pwd|secret|token|key|[密鑰]/i;

export const SECRET_RULES: readonly Rule[] = [
  {
    name: "private key",
    // A key that was cut short has no end line.
    pattern:
      /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:[^-]|-(?!----)){0,16000}-----END [A-Z\d ]{0,45}-----|(?:(?:[\s>]|\\[nr]){0,20}[\w+/=]{16,16000}){0,400})/g,
  },
  { name: "GitHub token", pattern: /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{40,}/g },
  {
    name: "Discord token",
    needs: /\.[\w-]{6}\.[\w-]{27}|mfa\./,
    pattern: /(?<![A-Za-z\d])(?:[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,}|mfa\.[\w-]{80,})/g,
    accepts: isGenerated,
  },
  {
    name: "webhook",
    pattern:
      /(?:discord(?:app)?\.com\/api\/(?:v\d{1,2}\/)?webhooks|hooks\.slack\.com\/(?:services|workflows|triggers))\/(?<secret>[\w/-]{16,})/g,
  },
  { name: "JWT", pattern: /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g },
  {
    name: "API key",
    pattern:
      /(?<![A-Za-z\d])(?:sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|whsec_\w{24,}|AIza[\w-]{35,}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{24,}|A[KS]IA[A-Z\d]{16}\b|xox[a-z]-[\w-]{16,}|glpat-[\w-]{20,}|pypi-[\w-]{50,}|do[opr]_v1_\w{60,}|(?:npm|hf)_[A-Za-z\d]{30,})/g,
    accepts: (key) => !key.startsWith("sk-") || /[A-Za-z\d]{12}/.test(key),
  },
  { name: "Telegram token", needs: /\d:AA/, pattern: /\d{8,10}:AA[\w-]{30,}/g },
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
    name: "secret",
    needs: NEEDS_KEY,
    pattern: new RegExp(String.raw`${KEY}${SIGN}\\?(?<quote>["'\x60])(?<secret>[^"'\x60\n]{3,4000})`, "gi"),
    accepts: isAssignedSecret,
  },
  {
    name: "secret",
    needs: NEEDS_KEY,
    pattern: new RegExp(String.raw`${KEY}${SIGN}(?![:=])(?<secret>[^\s"'\x60,;&\u3000-\uffff]{3,4000})`, "gi"),
    accepts: isAssignedSecret,
  },
];

const FILE_NAME = /\.(?:png|jpe?g|gif|svg|webp|[cm]?[jt]sx?|json|css|patch|service|tgz)$/i;

function isPhoneNumber(number: string): boolean {
  const digits = number.replace(/\D/g, "").length;
  return digits >= 8 && digits <= 15 && !/^\d{4}-\d\d-\d\d/.test(number);
}

export const CONTACT_RULES: readonly Rule[] = [
  {
    name: "e-mail address",
    needs: /\w@\w/,
    pattern: /(?<![\w.+%-])[\w.+%-]{1,64}@(?:[A-Za-z\d-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![\w-]|:[\w~/]|\.\w)/g,
    accepts: (address, { input, index }) =>
      !address.startsWith("git@") && !FILE_NAME.test(address) && !input.endsWith("://", index),
  },
  {
    // Bare digits are more often ids, sizes or times, so a number has to be written, or announced, as a phone's.
    name: "phone number",
    needs: /\d{3}[ .-]?\d{3}|\+\d/,
    pattern:
      /(?<![\w.+/=#-])(?:\+[1-9]\d{0,2}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d{1,12}(?:[ -]\d{2,8}){0,4}|\(\d{2,4}\) ?\d{3,4}[ -]\d{4}|[2-9]\d\d([.-])\d{3}\1\d{4}|09\d\d-\d{3}-?\d{3}|(?:1[3-9]\d|0\d{1,2})-\d{4}-\d{4})(?![\w-]|[.:]\d)/g,
    accepts: (number) => isPhoneNumber(number) && !/^\+\d+\.\d+$/.test(number),
  },
  {
    name: "phone number",
    needs: /\d{3}/,
    pattern:
      /(?:\b(?:(?:tele)?phone|tel|mobile|cell|whatsapp|(?:call|text|reach) me)(?: (?:number|no\.?|is|at|on)){0,2}|電話|电话|手機|手机)[號号碼码是:： ]{0,4}(?<secret>\d[\d -]{6,16}\d)(?!\w)/gi,
    accepts: isPhoneNumber,
  },
];
