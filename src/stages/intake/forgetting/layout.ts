import type { Range } from "../../../domain/reports/words.ts";

/** A line of a block quotation, or what stands between quotation marks. */
export interface Quoted extends Range {
  form: "block" | "inline";
}

/** Markdown, e-mail, Slack and Discord all start a quoted line with `>`. Slack's exports escape it. */
const QUOTED_LINE = /^[ \t]{0,8}(?:>|&gt;|＞)/;
/** In Slack and Discord this quotes the rest of the message. */
const QUOTES_THE_REST = /^(?:>>>|(?:&gt;){3})/;
/** The line that a mail program puts above the message that is answered. */
export const ATTRIBUTION: RegExp =
  /(?:wrote|writes|said|écrit|escribió|escreveu|scritto|写道|寫道|schrieb\b[^:\n]{0,100}) ?[:：]\s*$|^\W{2,20}(?:original|forwarded) message|^from: /i;
const OPENS_BLOCK = /\[quote\b|<blockquote\b/gi;
const CLOSES_BLOCK = /\[\/quote\]|<\/blockquote>/gi;
const REPLY_TITLE = /^(?:re|fwd?|aw|回复|回覆) ?[:：].*/i;
const IN_MARKS =
  /"[^"]{1,1000}"|[“„][^“”„]{1,1000}[”“]|«[^«»]{1,1000}»|「[^「」]{1,1000}」|『[^『』]{1,1000}』|&quot;.{1,1000}?&quot;|<q>[^<]{1,1000}<\/q>|(?<![\p{L}\p{N}])['‘](?:[^'‘’\n]|(?<=\p{L})['’](?=\p{L})){1,1000}['’]/gu;

function linesOf(text: string): Array<Range & { line: string }> {
  return [...text.matchAll(/[^\n]+/g)]
    .map(({ 0: line, index }) => ({ line, start: index, end: index + line.length }))
    .filter(({ line }) => line.trim());
}

function rangesOf(pattern: RegExp, text: string, offset = 0): Range[] {
  return [...text.matchAll(pattern)].map(({ 0: found, index }) => ({
    start: offset + index,
    end: offset + index + found.length,
  }));
}

/** The parts of a text that its writer set as someone else's words, in order. */
export function findQuoted(text: string): Quoted[] {
  const blocks: Range[] = [];
  let [depth, isRestQuoted, followsAttribution] = [0, false, false];
  for (const { line, start, end } of linesOf(text)) {
    const hasMark = QUOTED_LINE.test(line);
    // Some mail programs mark no line of the message that they append.
    isRestQuoted ||= QUOTES_THE_REST.test(line) || (followsAttribution && !hasMark);
    followsAttribution = !hasMark && line.length < 300 && ATTRIBUTION.test(line);
    const [opened, closed] = [rangesOf(OPENS_BLOCK, line, start), rangesOf(CLOSES_BLOCK, line, start)];
    const depthAfter = Math.max(0, depth + opened.length - closed.length);
    if (hasMark || isRestQuoted) blocks.push({ start, end });
    else if (depth > 0 || opened[0]) {
      const from = depth > 0 ? start : (opened[0]?.start ?? start);
      blocks.push({ start: from, end: depthAfter > 0 ? end : (closed.at(-1)?.end ?? end) });
    }
    depth = depthAfter;
  }

  const quoted: Quoted[] = [];
  let position = 0;
  for (const block of [...blocks, { start: text.length, end: text.length }]) {
    const between = text.slice(position, block.start);
    const inline = REPLY_TITLE.test(between)
      ? [{ start: position, end: block.start }]
      : rangesOf(IN_MARKS, between, position);
    for (const range of inline) quoted.push({ ...range, form: "inline" });
    if (block.end > block.start) quoted.push({ ...block, form: "block" });
    position = block.end;
  }
  return quoted;
}

const PASTED_PARTS = new RegExp(
  [
    /(?:```|~~~)[\s\S]*?(?:```|~~~|$)|<(?:pre|code)\b[\s\S]*?(?:<\/(?:pre|code)>|$)|<!--[\s\S]*?(?:-->|$)/,
    // Code of a word or two is part of the sentence around it.
    /`[^`\s]{1,200}(?: [^`\s]{1,200}){2,50}`|`[^`\s]{20,400}`/,
    // A link, a path or a long identifier would read as many telling words.
    /https?:\/\/[!-~]+|(?<![\w./:|=\\-])[./\\]*\w{1,80}(?:[./:|=\\(-]{1,3}\w{1,80}){3,50}/,
    // What follows such a word is a program's message.
    /(?:(?:error|exception|warning|fatal|help|message|says|shows|displays|reads)\]?(?:\[\w{1,12}\])? ?:|(?:thread '[^'\n]{1,40}' )?panicked at|\bERR!|(?:报错|報錯|错误|錯誤|提示|显示|顯示)[:：]) *\S[^\n]*/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gi",
);
const PASTED_LINES: readonly RegExp[] = [
  // Indented code, and a shell's prompt
  /^(?: {4}|\t)(?!\s*(?:[-*]|\d+\.) )|^\s*[$%] /,
  // A stack frame, a compiler's position and a log line
  /^\s*(?:at \S+(?: \S+)? ?[(:]|File "|Traceback |Caused by|goroutine \d|#?\d+:? +0x)|(?:\.\w{1,5}|>):\d|^\W{0,2}(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d/,
  /^\W{0,2}(?:ERROR|WARN|INFO|DEBUG|FATAL|E[A-Z]{4,})\b|Mozilla\/\d/,
  // A form's heading, label, checkbox and table
  /^\s*(?:#{1,6} |[-*] \[[ xX]\])|\|.*\||^\s*(?:[-*] )?(?:\*\*[^*]+\*\*|__[^_]+__)\W*$|^\s*\S+(?: \S+){0,5}[:：]\s*$/,
  // A form's field with a short value, such as "OS: Windows 11"
  /^\s*(?:[-*] )?[^\s:：]{1,20}(?: [^\s:：]{1,20}){0,2}[:：]\** *[^\s\u3040-\u9fff]{1,30}(?: \S{1,30}){0,2}\s*$/,
];
const LINE_READ = 300;

/** The parts of a text that its writer probably did not compose: quotations, code, logs, error messages and forms. */
export function findPasted(text: string): Range[] {
  const lines = linesOf(text).filter(({ line }) => PASTED_LINES.some((form) => form.test(line.slice(0, LINE_READ))));
  const merged: Range[] = [];
  const all = [...findQuoted(text), ...rangesOf(PASTED_PARTS, text), ...lines].sort((a, b) => a.start - b.start);
  for (const { start, end } of all) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}
