import { isInNote, matchAt, splitIdentifier, textBefore, wordSet } from "./text.ts";

/** What a name says of its value, from the surest to the vaguest. */
export type Kind =
  /** A person chose it, so it can look like anything. */
  | "password"
  | "secret"
  /** Parsers and language models have tokens too. */
  | "token"
  /** Sessions and signatures have harmless ids and hashes too. */
  | "session"
  /** Most keys and codes are not secret. */
  | "key"
  /** A few digits, such as a one-time code. */
  | "pin"
  /** A user's name and password together. */
  | "login";

export interface Name {
  start: number;
  end: number;
  kind: Kind;
  text: string;
  /** The text that leads up to the name. */
  lead: string;
}

/** Names in other languages, which are not split into words. */
const FOREIGN: ReadonlyArray<[Kind, string]> = [
  ["password", "密[碼码]|口令|助[记記][词詞]|パスワード|비밀번호|비번|암호|패스워드|[Пп]ароль|contraseña|mot de passe"],
  [
    "password",
    "has[łl]o|[şŞ]ifrem?|parolam?|heslo|lozinka|jelszó|lösenord|adgangskode|salasana|mật khẩu|kata sandi|كلمة (?:المرور|السر)|סיסמה|รหัสผ่าน|पासवर्ड",
  ],
  // A Spanish "clave" is any kind of key.
  ["token", String.raw`\bclave`],
  [
    "secret",
    "[密秘金私][鑰钥]|令牌|[權权]杖|[憑凭][證证据據]|(?:授[權权]|激活)[碼码]|トークン|キー|토큰|[Тт]окен|[Кк]люч",
  ],
  ["pin", "[驗验][證证][碼码]|暗証番号"],
];
const FOREIGN_KINDS = FOREIGN.map(([kind, names]) => ({ kind, pattern: new RegExp(`^(?:${names})$`, "i") }));
/** One of these is in every name, so that only the text around them needs a closer look. */
const STEMS = new RegExp(
  `${FOREIGN.map(([, names]) => names).join("|")}|pas[sw]|pw|pss?w|psk|secret|token|key|auth|cred|bearer|sess|sid\\b|sig(?:\\b|nature)|salt|pepper|hmac|jwt|otp|pin\\b|pin_?code|cv[vc]|pat\\b|codes?\\b|login|licen[sc]e|appid|_api\\b|mnemonic|phrase|senha|kennwort|wachtwoord`,
  "gi",
);

/** The word that carries a name's meaning. It may end a longer one, as in `PGPASSWORD`. */
const HEADS: ReadonlyArray<[Kind, RegExp]> = [
  [
    "password",
    /(?:pa?ss?wo?r?[dt]|pass(?:phrase|code)|pwd|pword)s?$|^(?:(?:db|[a-z]*sql|pg|require|store|key|ssh|ftp|smtp|mail|root|admin|user|my|new|old)?pass|(?:root|bind)?pw|psk|masterauth|mnemonic|senha|kennwort|wachtwoord)$/,
  ],
  ["secret", /secrets?$|(?:api|app|access|secret|private|priv|auth|master|license)keys?$|(?:api|access|auth)tokens?$/],
  ["login", /^(?:credentials?|creds?|login|auth|userpwd)$/],
  ["token", /tokens?$|^(?:authorization|bearer|jwt|pat|pepper|hmac)$/],
  ["session", /sess(?:ion)?(?:id)?$|^(?:sid|salt|appid|sig|signature|licen[sc]e)$/],
  ["pin", /^(?:pin|pincode|t?otp|cv[vc])$/],
  ["key", /keys?$|^(?:codes?|phrase|api)$/],
];

/** For each vague head, the words before it that make it sure, and those that make it harmless. */
const MODIFIERS: Record<string, ReadonlyArray<[Kind | undefined, ReadonlySet<string>]>> = {
  key: [
    [
      "secret",
      wordSet(`api app application access secret private priv auth master admin account client consumer license
      licence product activation serial encryption encrypt crypto aes signing hmac jwt subscription service deploy stream
      recovery shared preshared webhook write sdk server bot wallet integration`),
    ],
    ["token", wordSet("my our")],
    [
      undefined,
      wordSet(`cache primary foreign duplicate unique public pub publishable site partition sort hash range row
      object idempotency registry translation host gpg pgp index map lookup dedup routing storage redis react lock restore`),
    ],
  ],
  token: [
    ["secret", wordSet("api access auth refresh secret private bot personal bearer oauth admin")],
    [
      undefined,
      wordSet(`unexpected expected eos bos pad unk sep cls mask stop special start end max num next page
      continuation pagination cancellation cancel design sync found illegal unrecognized unrecognised`),
    ],
  ],
  code: [
    [
      "pin",
      wordSet("verification security recovery backup access auth authorization activation fa mfa sms login time"),
    ],
  ],
  phrase: [["password", wordSet("pass seed recovery secret backup")]],
  pass: [
    [
      "password",
      wordSet(
        "db database sql mysql pg redis smtp mail ftp ssh ldap auth user admin root wifi key store my  become default",
      ),
    ],
    [
      undefined,
      wordSet(`render compiler compile mir llvm lint opt optimization shader shadow depth first second last
      single multi one two per test tests next each this proxy fastcgi uwsgi grpc low high forward backward to will
      should must can not they we i you all season battle boarding`),
    ],
  ],
};

/** After the head, these name something about the secret: `password_file`, `tokenCount`. */
const PROPERTIES =
  wordSet(`file path dir url uri endpoint name names id ids type kind length len size count limit min max
  ttl expiry expires expiration lifetime timeout at field label placeholder hint prompt policy strength regex pattern
  format algorithm alg encoder encryption method mode provider store manager header prefix env var ref arn version
  required enabled error message reset authentication stdin command index fingerprint usage alias hasher
  rs go py js ts java php html`);
const IDENTIFIER_END = /\w{0,48}(?:[.-]\w{1,24}){0,4}/y;
const USER = /(?:user(?:name)?|login|account|e-?mail|admin|root|ssid|[账帳賬][号號户戶]|用[户戶]名?)\b/i;

/** The names in `text` that may introduce a secret. */
export function* findNames(text: string): Generator<Name> {
  let position = 0;
  for (let stem = matchAt(STEMS, text, 0); stem; stem = matchAt(STEMS, text, position)) {
    const foreign = FOREIGN_KINDS.find(({ pattern }) => pattern.test(stem[0]))?.kind;
    let start = stem.index;
    while (!foreign && start > position && stem.index - start < 48 && /[\w.-]/.test(text.charAt(start - 1))) start--;
    position = stem.index + stem[0].length;
    if (!foreign) position += matchAt(IDENTIFIER_END, text, position)?.[0].length ?? 0;
    const name = { start, end: position, text: text.slice(start, position), lead: textBefore(text, start, 60) };
    const kind = foreign ?? kindOf(name.text, name.lead, text.charAt(position));
    if (kind && !isInNote(text, start)) yield { ...name, kind };
  }
}

/** Whether a user's name comes shortly before, as when someone pastes a login. */
export function followsUser({ lead }: Pick<Name, "lead">): boolean {
  return USER.test(lead);
}

export function isEnvironmentVariable({ text }: Pick<Name, "text">): boolean {
  return /^[A-Z][A-Z\d_]+$/.test(text);
}

function kindOf(text: string, lead: string, next: string): Kind | undefined {
  const words = splitIdentifier(text);
  const index = words.findLastIndex(
    (word, at) => HEADS.some(([, pattern]) => pattern.test(word)) && (word !== "api" || at === words.length - 1),
  );
  const head = words[index];
  if (head === undefined) return undefined;
  const modifier = words[index - 1] ?? /([A-Za-z]+) $/.exec(lead.slice(-16))?.[1]?.toLowerCase() ?? "";
  const modified = MODIFIERS[head.replace(/(?<!s)s$/, "")]?.find(([, modifiers]) => modifiers.has(modifier));
  const kind = modified ? modified[0] : kindOfHead(head, { text, lead }, index > 0, next);
  const tail = words.slice(index + 1).filter((word) => !/^\d|^(?:value|base|b|data|string|str|new|old)$/.test(word));
  if (!kind || tail.length === 0) return kind;
  if (tail.join() === "id" && (kind === "session" || kind === "secret")) return "session";
  if (tail.some((word) => PROPERTIES.has(word))) return undefined;
  // `DB_PASSWORD_PROD` and `password_confirmation` are passwords, but `passwordBox` and `token_stream` may be anything.
  if (isEnvironmentVariable({ text }) || /^(?:prod|dev|test|stag|live|local|confirm)/.test(tail.join())) return kind;
  return kind === "password" || kind === "secret" ? "token" : "key";
}

function kindOfHead(
  head: string,
  name: Pick<Name, "text" | "lead">,
  isCompound: boolean,
  next: string,
): Kind | undefined {
  const isParameter = /[?&]$/.test(name.lead) && next === "=";
  // Test runners print `PASS: name`, and in a sentence `pass` is a verb.
  if (head === "pass" && !isCompound && !(name.text === "pass" ? /[=:"']/ : /[="']/).test(next))
    return followsUser(name) ? "password" : undefined;
  if (head === "pass" && isCompound && !isEnvironmentVariable(name)) return /[=:"']/.test(next) ? "token" : undefined;
  if (head === "salt" && isCompound) return "secret";
  if (head === "appid" && !isParameter) return undefined;
  if (head === "pat" && !name.text.includes("PAT")) return "key";
  if (/^(?:codes?|phrase)$/.test(head)) return isParameter && !isCompound ? "session" : undefined;
  const kind = HEADS.find(([, pattern]) => pattern.test(head))?.[0];
  if (kind === "token" && isCompound && isEnvironmentVariable(name)) return "secret";
  if (kind === "key" && isCompound && isEnvironmentVariable(name)) return "token";
  return kind === "key" && (isParameter || isCompound) ? "session" : kind;
}
