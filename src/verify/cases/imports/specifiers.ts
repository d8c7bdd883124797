// A scanner rather than a parser: it reads TypeScript, JSX, Flow and broken code alike, and many times faster.
const SPACE_OR_COMMENTS = String.raw`\s*(?:(?:/\*[^*]*\*+(?:[^/*][^*]*\*+)*/|//[^\n]*\n)\s*){0,20}`;
const QUOTED = String.raw`"([^"\n]{1,1024})"|'([^'\n]{1,1024})'`;
const TEMPLATE = "`([^`$\\n]{1,1024})`";
const AFTER_KEYWORD = new RegExp(`${SPACE_OR_COMMENTS}(?:${QUOTED})`, "y");
const ARGUMENT = new RegExp(
  String.raw`(?:\.resolve)?${SPACE_OR_COMMENTS}\(${SPACE_OR_COMMENTS}(?:${QUOTED}|${TEMPLATE})${SPACE_OR_COMMENTS}[,)]`,
  "y",
);

const SIGNIFICANT_TOKEN = /["'`/{}]|\b(?:import|require|from)\b/g;
const POSSIBLE_IMPORT = /\b(?:import|require|from)\s*["'(/.]/g;
const STRING = /"[^"\\\n]*(?:\\\r?[\s\S][^"\\\n]*)*"|'[^'\\\n]*(?:\\\r?[\s\S][^'\\\n]*)*'/y;
const REGEX_LITERAL = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,1000}\//y;
const TEMPLATE_STOP = /\\[\s\S]|`|\$\{/g;
const BEFORE_VALUE = /(?:[(,=:[!&|?{;+\-*%~^]|=>|\b(?:return|typeof|case|in|of|void|yield|await|else|default))$/;
const MEMBER = /(?:(?<!\.|\bmodule)\.|[$#])$/;
const SCRIPT_TAG = /<!--|<script(?=[\s>])(?:[^>"']|"[^"]{0,500}"|'[^']{0,500}'){0,500}>/g;

/** The literal paths that a file imports, re-exports or requires. */
export function findSpecifiers(path: string, text: string): string[] {
  return /\.(vue|svelte)$/.test(path) ? scanComponent(text) : scan(text);
}

function scanComponent(text: string): string[] {
  const found: string[][] = [];
  for (let tag = matchAt(SCRIPT_TAG, text, 0); tag; ) {
    const start = tag.index + tag[0].length;
    const isComment = tag[0] === "<!--";
    const end = tag[0].endsWith("/>") ? start : endOf(isComment ? "-->" : "</script", text, start);
    if (!isComment) found.push(/\ssrc=["']([^"']+)/.exec(tag[0])?.slice(1) ?? [], scan(text.slice(start, end)));
    tag = matchAt(SCRIPT_TAG, text, end);
  }
  return found.flat();
}

function scan(code: string): string[] {
  const found: string[] = [];
  // Imports gather at the top, so most of a file need not be scanned.
  let last = -1;
  for (const { index } of code.matchAll(POSSIBLE_IMPORT)) last = index;
  const open: Array<"block" | "placeholder"> = [];
  for (let mark = matchAt(SIGNIFICANT_TOKEN, code, 0); mark && mark.index <= last; ) {
    const { 0: token, index } = mark;
    let next = index + token.length;
    if (token === "{") open.push("block");
    else if (token === "`" || (token === "}" && open.pop() === "placeholder")) {
      next = endOfTemplateText(code, next);
      if (code[next - 1] === "{") open.push("placeholder");
    } else if (token === "/") next = afterSlash(code, index);
    else if (token === '"' || token === "'") next = afterQuote(code, index);
    else if (token !== "}") found.push(...specifierAt(code, token, index));
    mark = matchAt(SIGNIFICANT_TOKEN, code, next);
  }
  return found;
}

function specifierAt(code: string, keyword: string, at: number): string[] {
  if (MEMBER.test(code.slice(Math.max(0, at - 8), at))) return [];
  const end = at + keyword.length;
  const match =
    (keyword !== "require" && matchAt(AFTER_KEYWORD, code, end)) ||
    (keyword !== "from" && matchAt(ARGUMENT, code, end));
  return match ? [match[1] ?? match[2] ?? match[3] ?? ""] : [];
}

/** Past the comment or regular expression that starts here, if one does. */
function afterSlash(code: string, at: number): number {
  if (code[at + 1] === "/") return endOf("\n", code, at);
  // In JSX text, `src/*` is a glob and opens no comment.
  const isGlob =
    /\w\/\*[*.</]/.test(code.slice(at - 1, at + 3)) && !/^\/\*\*(\s|\/(?!\*))/.test(code.slice(at, at + 5));
  if (code[at + 1] === "*" && !isGlob) return endOf("*/", code, at + 2);
  // After `if (a) ` or on a new line, only the spacing tells a pattern from a division.
  const opensRegex = expectsValue(code, at) || /^\s\/[^\s=>]/.test(code.slice(at - 1, at + 2));
  return at + ((opensRegex && matchAt(REGEX_LITERAL, code, at)?.[0].length) || 1);
}

/** An apostrophe in JSX text, which follows a word or is never closed, opens no string. */
function afterQuote(code: string, at: number): number {
  const followsWord = /\w/.test(code[at - 1] ?? "") && !/\b(from|import)$/.test(code.slice(Math.max(0, at - 7), at));
  if (code[at - 1] === "\\" || (followsWord && !expectsValue(code, at))) return at + 1;
  return at + (matchAt(STRING, code, at)?.[0].length ?? 1);
}

function expectsValue(code: string, at: number): boolean {
  const before = code.slice(Math.max(0, at - 48), at).trimEnd();
  return before === "" || BEFORE_VALUE.test(before);
}

function endOfTemplateText(code: string, from: number): number {
  let stop = matchAt(TEMPLATE_STOP, code, from);
  while (stop?.[0].startsWith("\\")) stop = matchAt(TEMPLATE_STOP, code, stop.index + 2);
  return stop ? stop.index + stop[0].length : from;
}

function endOf(closer: string, text: string, from: number): number {
  const at = text.indexOf(closer, from);
  return at < 0 ? text.length : at + closer.length;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
