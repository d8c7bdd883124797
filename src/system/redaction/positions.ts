// Secrets that are known by where they stand in an address, a command or a call, with no name of their own.
import { hasRandomPart, isRandom, lookOf } from "./look.ts";
import { isSecretLook } from "./named.ts";
import type { Rule } from "./rules.ts";

/** A shell word, in quotes or not. The rule's match has to end with it, so the closing quote is only looked at. */
const ARGUMENT = String.raw`["']?(?<secret>(?<=")[^"\n]{1,200}(?=")|(?<=')[^'\n]{1,200}(?=')|(?<!["'])[^\s"'\x60\u2e80-\uffff-][^\s"'\x60\u2e80-\uffff]{0,2000})`;
/** Other arguments of the same command, which may go on after a backslash. */
const OTHERS = String.raw`(?:[^\n|;&]|\\\r?\n){0,300}?`;
/** Each program, and what comes straight before its password. Elsewhere `-p` is a port, a package or a path. */
const PASSWORD_FLAGS: ReadonlyArray<[programs: string, flag: string]> = [
  [String.raw`mysql\w{0,8}|mariadb(?:-dump)?|7za?|(?:un)?rar`, "-p"],
  [String.raw`(?:docker|podman|buildah|skopeo|helm|registry|oras|az|oc|cf) login|mongo\w{0,8}`, "-p[ =]?"],
  ["sqlcmd|bcp|(?:un)?zip|mosquitto_[ps]ub|ipmitool", "-P ?"],
  ["redis-cli|valkey-cli", "-a "],
  [String.raw`ldap\w{3,8}`, "-w ?"],
  ["snmp(?:bulk)?(?:walk|get|set)", "-[cAX] "],
  ["openssl", "(?:-k |pass:)"],
  ["smbclient|rpcclient", String.raw`-U ?[\w\\/.]{1,60}%`],
  ["htpasswd", String.raw`-\w{0,3}b\w{0,3} \S{1,100} \w{1,40} `],
];
const COMMAND = [
  ...PASSWORD_FLAGS.map(([programs, flag]) => `(?:${programs})(?= )${OTHERS} ${flag}`),
  "sshpass -p ?",
  String.raw`net use(?= )${OTHERS} /user:\S{1,80} (?!/)`,
  `ConvertTo-SecureString (?:-String )?`,
  String.raw`(?:IDENTIFIED|identified) (?:(?:WITH|with) \w{1,40} )?(?:BY|by) (?=["'])|IDENTIFIED BY (?!PASSWORD)`,
].join("|");

const isPassword = (value: string): boolean => lookOf(value) !== "stand-in" && !/^(?:pass(?:word)?|pwd?)$/i.test(value);
/** For places that hold other things too. */
const looksLikePassword = (value: string): boolean => isSecretLook("password", value, "adjacent");

export const POSITION_RULES: readonly Rule[] = [
  {
    name: "password",
    quickCheck: /@/,
    pattern:
      /:\\?\/\\?\/[^\s:/[]{0,200}:(?!\d{1,5}[/?#,]|\$\{?\w{1,40}\}?\/)(?<secret>[^\s"<>]{1,200}?)(?=@[\w[${%.:\]}-]{1,200}(?![^\s?"',]{0,200}(?<!\/)@))/g,
    accepts: isPassword,
  },
  {
    name: "credentials",
    quickCheck: /@/,
    pattern: /:\/\/(?<secret>[\w-]{16,200})(?=(?::[\w-]{0,20})?@\w)/g,
    accepts: (secret) => isSecretLook("token", secret, "assigned"),
  },
  {
    // Go's and Oracle's connection strings, and PostgreSQL's password file.
    name: "password",
    quickCheck: /@(?:tcp|unix)\(|jdbc:oracle|sqlplus|:5432:/,
    pattern:
      /(?:\b(?:jdbc:oracle:\w{1,8}:|sqlplus )\w{1,64}\/|\b\w{1,64}:(?=\S{1,200}@(?:tcp|unix)\()|:5432:[\w*-]{1,64}:[\w-]{1,64}:)(?<secret>\S{1,200}(?=@)|\S{1,200})/g,
    accepts: isPassword,
  },
  {
    name: "secret",
    pattern:
      /\/(?:reset[-_]?password|password[-_/]?reset|reset|magic[-_]?link|verify(?:-email)?|confirm|activate|invite|(?:web)?hooks?|tokens?|keys?|infura\.io\/v3)\/(?:\w{1,8}\/)?(?<secret>[\w.=-]{20,2000})/gi,
    accepts: (secret) => isSecretLook("token", secret, "assigned"),
  },
  {
    name: "password",
    quickCheck: / -[ackpwxPU]|htpasswd|net use|identified |SecureString/i,
    pattern: new RegExp(String.raw`\b(?:${COMMAND})${ARGUMENT}`, "g"),
    accepts: isPassword,
  },
  {
    // Commands whose password follows the user's name, and Redis's `AUTH`. `AUTH XOAUTH2` names a method.
    name: "password",
    pattern: new RegExp(
      String.raw`\b(?:(?:net user|add_user|(?:change|set)_password|authenticate_user) [\w.@-]{1,64}|AUTH(?: [a-z]{1,32})?) ${ARGUMENT}`,
      "g",
    ),
    accepts: (secret) => /[a-z]/.test(secret) && !/^\w+=/.test(secret) && looksLikePassword(secret),
  },
  {
    // Any program's `-u user:password`, and `-u user -p password`.
    name: "password",
    pattern: new RegExp(
      String.raw` (?:-[uUa]|--(?:proxy-)?user|--auth)[ =]?(?:["']?[\w.@\\+-]{1,80}:|\S{1,80} -[pP] ?)(?:(?<=["'][^\s"']{1,82})(?=[^"'\n]{1,200}["'])|(?<!["'][^\s"']{1,82}))${ARGUMENT}`,
      "g",
    ),
    accepts: (secret, { input, index }) =>
      looksLikePassword(secret) ||
      (isPassword(secret) && /\b(?:curl|wget|https?) [^\n]*$/.test(input.slice(Math.max(0, index - 300), index + 1))),
  },
  {
    // A password that is piped to a program which asks for one.
    name: "password",
    quickCheck: /password-stdin|sudo -S|chpasswd|passwd --stdin|--with-token/,
    pattern:
      /\b(?:echo|printf) (?:-n )?["']?(?:\w{1,32}:)?(?<secret>[^\s"']{4,2000})(?=["']? ?\| ?[^\n|]{0,200}?(?:password-stdin|sudo -S|chpasswd|passwd --stdin|--with-token))/g,
    accepts: isPassword,
  },
  {
    // login("ada", "…"), auth=("ada", "…"), getConnection(url, "ada", "…")
    name: "password",
    pattern:
      /(?:auth\w{0,12}|credentials?|login|sign_?in\w{0,24}|connect(?:ion)?|PDO|mysqli)(?: ?[=:] ?)?[([](?:[^,()\n]{1,120}, ?){1,2}?["'](?<secret>(?=[^"'\n]{0,60}[\d!@#$%^&*]|[^"'\n]{16})[^"'\s]{4,200})(?=["'])/gi,
    accepts: looksLikePassword,
  },
  {
    name: "password",
    quickCheck: /login\(|Auth\(|auth=\(|Credentials?\(/,
    pattern: /(?:login|BasicAuth|auth=|Credentials?)\(["'][^"'\n]{1,80}["'], ?["'](?<secret>[^"'\n]{4,200})(?=["']\))/g,
    accepts: isPassword,
  },
  {
    // "I log in as ada / …", and "I typed … as the password".
    name: "password",
    pattern:
      /\b(?:log(?:ged|ging)?|sign(?:ed|ing)?) ?in (?:as|with|using) [\w.@+-]{2,64}(?: ?\/ ?|:| and )(?<secret>[!-~]{4,200})/gi,
    accepts: looksLikePassword,
  },
  {
    name: "password",
    quickCheck: / (?:as|is|for) (?:the|my|a|our) (?:new )?password/,
    pattern:
      /(?<![^\s"'`])(?<secret>[^\s"'`]{4,100})(?=["'`]? (?:as|is|for) (?:the|my|a|our) (?:new )?password\b(?! [a-z]+(?:er|ld|sh|ing)\b))/g,
    accepts: looksLikePassword,
  },
  {
    // Each cookie of a header, or of curl's `-b`, is judged by itself, so that `lang=en` stays.
    name: "cookie",
    quickCheck: /cookie| -b /i,
    pattern:
      /=(?<=(?:cookies?\\?["']?(?: ?[:=]|,| is)?| -b) {0,4}\\?["']?(?:[^\s;]{1,2000}; ?){0,40}[\w.$%[\]-]{1,80}=)\\?"?(?<secret>[^\s;"'`\\]{6,4000})/gi,
    accepts: (value) => hasRandomPart(value) || isRandom(value) || isSecretLook("token", value, "assigned"),
  },
];
