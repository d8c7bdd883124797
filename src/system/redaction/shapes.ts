import { isRandom } from "./look.ts";
import type { Rule } from "./rules.ts";

/** Documentation fills a key with x. */
export const isSample = (key: string): boolean => /x{12}/i.test(key);
/** A name such as `sk-learn-compatible-estimator` is no key. */
const isGenerated = (key: string): boolean =>
  !isSample(key) && (/[A-Za-z\d]{16}|\d{6}/.test(key) || isRandom(key.slice(0, 200)));

/** Secrets that their issuer marks, so that they are known wherever they stand. Secretlint knows more. */
export const SHAPE_RULES: readonly Rule[] = [
  {
    name: "GitHub token",
    pattern: /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{22,}/g,
    accepts: (token) => !isSample(token),
  },
  { name: "Hearsay token", pattern: /hearsay_[\da-f]{64}/g },
  {
    name: "Discord token",
    quickCheck: /\.[\w-]{6}\.[\w-]{27}|mfa\./,
    pattern: /(?<![\w-])(?:[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,}|mfa\.[\w-]{80,})/g,
    accepts: isGenerated,
  },
  {
    name: "webhook",
    pattern:
      /(?:discord(?:app)?\.com\/api\/(?:v\d{1,2}\/)?webhooks|hooks\.slack\.com\/(?:services|workflows|triggers)|office\.com\/webhook(?:b2)?|\/open-apis\/bot\/v2\/hook|hooks\.zapier\.com\/hooks\/catch)\/(?<secret>[\w/@-]{12,})/g,
  },
  {
    name: "JWT",
    pattern:
      /eyJ(?<=(?:^|[^\w-]|%\w\w)(?:[a-z]{2,8}_\w{0,12})?eyJ)[\w-]{8,}={0,2}\.(?:[\w=-]*(?:\.[\w+/=-]+){1,3}|eyJ[\w-]+)/g,
  },
  {
    name: "API key",
    quickCheck: /[-_./][\w+/-]{16}|AIza|A[KS]I[AD]|SK|ATATT|EAA|LTAI/,
    pattern:
      /(?:\b|_)(?<secret>(?:sk|xox[a-z]|xapp|gl(?:pat|rt|dt|ptt|cbt|oas|imt|soat|agent)|pypi|xai|pplx|nvapi|xkeysib|GOCSPX|PMA[KT]|NRAK|akab|tskey|sq0[a-z]{3})-[\w-]{16,}(?:\.\w\w\.\w{9})?|(?:[sr]k_(?:live|test)|whsec|do[opr]_v1|npm|hf|r8|sbp|sntry[su]|sb_secret|nfp|pul|lsv2|pscale_[a-z]{2,5}|rubygems|sq[apu])_[\w+/=-]{16,}|(?:ya29|dp\.(?:pt|st|sa)|SG)\.[\w.-]{30,}|AIza[\w-]{30,}|A[KS]IA[A-Z\d]{16}\b|(?:key-|SK)[\da-f]{32}\b|AGE-SECRET-KEY-1\w{50,}|ATATT3[\w=-]{50,}|EAA[A-Za-z\d]{90,500}(?![+/=\w])|1\/\/0[\w-]{40,}|LTAI[A-Za-z\d]{12,20}\b|AKID[A-Za-z\d]{32}\b)/g,
    accepts: isGenerated,
  },
  { name: "API key", quickCheck: /-us\d/, pattern: /\b[\da-f]{32}-us\d{1,2}\b/g },
  // This is `-----BEGIN` in Base64, as Kubernetes stores keys.
  { name: "private key", pattern: /LS0tLS1CRUdJTi(?!BDRVJU|BQVUJM)[\w+/=]{40,}/g },
  {
    name: "password",
    pattern:
      /\$(?:2[aby]\$\d\d\$[\w./]{53}|argon2(?:id|i|d)\$[\w$=,+/]{40,200}|(?:[156y]|apr1)\$[\w./=$]{1,40}\$[\w./]{22,86})/g,
  },
  { name: "Telegram token", quickCheck: /\d:AA/, pattern: /\d{8,10}:AA[\w-]{30,}/g },
];
