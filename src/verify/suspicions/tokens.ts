export type Language = "js" | "python" | "go" | "rust" | "java";

export interface Token {
  kind: "word" | "number" | "string" | "regex" | "symbol";
  /** For a number or a string, its value, however it was spelt. */
  text: string;
  line: number;
}

const LANGUAGES: Array<[RegExp, Language]> = [
  [/\.[cm]?[jt]sx?$/, "js"],
  [/\.py$/, "python"],
  [/\.go$/, "go"],
  [/\.rs$/, "rust"],
  [/\.(java|kt)$/, "java"],
];

const SLASH_COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/y;
const HASH_COMMENT = /#.*/y;
const QUOTED =
  /(?:[rbfu]{1,2})?(?:("""|''')([\s\S]*?)(?:\1|$)|"((?:\\[\s\S]|[^"\\\n])*)"?|'((?:\\.|[^'\\\n])*)'?|`((?:\\[\s\S]|[^`\\])*)`?)/y;
// A lone quote starts a lifetime, and strings may span lines.
const RUST_QUOTED = /b?r(#{1,9})"([\s\S]*?)(?:"\1|$)|[br]?"((?:\\[\s\S]|[^"\\])*)"?|b?'(\\[^']{1,9}|[^'\\])'/y;
const NUMBER = /(0[xob][\da-f_]+|\d[\d_]*(?:\.\d[\d_]*)?(?:e[+-]?\d+)?)(?:[iuf]\d+|[iu]size|[nlfd])?/iy;
const WORD = /[\p{L}_$][\p{L}\d_$]*/uy;
const REGEX = /\/((?:\\.|\[[^\]\n]{0,80}\]|[^/\\\n[]){1,200})\/[a-z]*/y;
const SYMBOL = /[=!]==?|[<>+\-*:|]=|=>|->|&&|\|\||\?\?=?|\?\.|\+\+|--|::|[\s\S]/y;
const SPACE = /\s+/y;
const ESCAPE = /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|([\s\S]))/gi;
const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

export function detectLanguage(path: string): Language | undefined {
  return LANGUAGES.find(([extension]) => extension.test(path))?.[1];
}

/** Splits code into tokens, without comments. It knows no grammar, so any text will do. */
export function tokenize(source: string, language: Language): Token[] {
  const tokens: Token[] = [];
  let [offset, line] = [0, 1];
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = offset;
    const match = pattern.exec(source);
    offset += match?.[0].length ?? 0;
    return match;
  };
  const next = (): Token[] => {
    if (take(SPACE) ?? take(language === "python" ? HASH_COMMENT : SLASH_COMMENT)) return [];
    const quoted = take(language === "rust" ? RUST_QUOTED : QUOTED);
    if (quoted) return stringTokens(quoted, language, line);
    const number = take(NUMBER)?.[1];
    if (number) return [{ kind: "number", text: String(Number(number.replaceAll("_", ""))), line }];
    const word = take(WORD)?.[0];
    if (word) return [{ kind: "word", text: word, line }];
    const regex = language === "js" && !endsValue(tokens.at(-1)) && take(REGEX)?.[1];
    return [regex ? { kind: "regex", text: regex, line } : { kind: "symbol", text: take(SYMBOL)?.[0] ?? "", line }];
  };
  while (offset < source.length) {
    const start = offset;
    for (const token of next()) tokens.push(token);
    for (let at = start; at < offset; at++) if (source[at] === "\n") line++;
  }
  return tokens;
}

/** A string, followed by the code that it interpolates. */
function stringTokens(match: RegExpExecArray, language: Language, line: number): Token[] {
  const body = match.slice(2).find((group) => group !== undefined) ?? "";
  const text = body.replace(ESCAPE, (_, braced?: string, wide?: string, byte?: string, plain = "") => {
    const hex = braced ?? wide ?? byte;
    return hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : (CONTROLS[plain] ?? plain);
  });
  const placeholders = language === "js" && match[0].startsWith("`") ? [...body.matchAll(/\$\{([^{}]*)\}/g)] : [];
  const code = placeholders.flatMap(([, placeholder]) => tokenize(`(${placeholder})`, language));
  return [{ kind: "string", text, line }, ...code.map((token) => ({ ...token, line }))];
}

/** Whether an operator after this token has a left operand, as in `a - 1` but not `return -1`. */
export function endsValue(token: Token | undefined): boolean {
  if (token?.kind === "symbol") return ")]}".includes(token.text);
  return token !== undefined && !(token.kind === "word" && /^(return|case|in|else)$/.test(token.text));
}

export function isLiteral(token: Token | undefined): boolean {
  return token?.kind === "number" || token?.kind === "string";
}

/** The text of a word or a symbol. A literal has none, so that `"if"` is never taken for `if`. */
export function syntaxText(token: Token | undefined): string {
  return token?.kind === "word" || token?.kind === "symbol" ? token.text : "";
}

/** Prints tokens in one normal form for patterns to match: strings in double quotes, and spaces only between words. */
export function printTokens(tokens: readonly Token[]): string {
  const isWordy = (token: Token | undefined): boolean => token?.kind === "word" || token?.kind === "number";
  const parts = tokens.map((token, at) => {
    if (token.kind === "string" || token.kind === "regex")
      return `"${token.text.slice(0, 200).replace(/["\n]/g, "'")}"`;
    return isWordy(token) && isWordy(tokens[at - 1]) ? ` ${token.text}` : token.text.replace("?.", ".");
  });
  return parts.join("");
}

/** The tokens after the bracket at `open`, up to its partner or for at most `limit` tokens. */
export function tokensInBrackets(tokens: readonly Token[], open: number, limit = 200): Token[] {
  let depth = 0;
  const rest = tokens.slice(open + 1, open + 1 + limit);
  const end = rest.findIndex((token) => {
    depth += depthChange(token);
    return depth < 0;
  });
  return end < 0 ? rest : rest.slice(0, end);
}

/** 1 for an opening bracket, -1 for a closing one, and 0 for any other token. */
export function depthChange(token: Token): number {
  return token.kind === "symbol" ? Number("([{".includes(token.text)) - Number(")]}".includes(token.text)) : 0;
}

export function indentOf(lines: readonly string[], line: number): number {
  return lines[line - 1]?.search(/\S/) ?? 0;
}
