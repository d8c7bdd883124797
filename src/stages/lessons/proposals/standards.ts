import type { Lesson } from "../../../core/records/lesson.ts";

const HEADING = "# Standards\n\nRules that every change follows. Each began as a lesson in `hearsay/lessons/`.\n";
const SECTION = /^<!-- lesson: (\S+) -->\r?\n[\s\S]*?^<!-- end: \1 -->(?:\r?\n|$)/gm;

/** Puts text on one line and escapes it outside code spans, so that it opens no tag, comment, link or emphasis. */
function escapeMarkdown(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .trim()
    .split(/(`[^`]+`)/)
    .map((part, index) => (index % 2 ? part : part.replace(/[\\<[*`]/g, "\\$&")))
    .join("");
}

function codeSpan(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `\`${line}\``;
}

/** A lesson's section of the standards file, between two HTML comments by which it is found again. */
export function formatStandard({ lesson_id, rule, scope, reason, verification, owner }: Lesson): string {
  const facts = {
    Rule: escapeMarkdown(rule),
    Scope: scope.map(codeSpan).join(", ") || "the whole project",
    Why: escapeMarkdown(reason),
    Check: verification ? codeSpan(verification) : "none",
    Owner: escapeMarkdown(owner),
  };
  const lines = Object.entries(facts).flatMap(([name, value]) => (value ? `- ${name}: ${value}\n` : []));
  return `<!-- lesson: ${lesson_id} -->\n## ${escapeMarkdown(lesson_id)}\n\n${lines.join("")}<!-- end: ${lesson_id} -->\n`;
}

/** The marked sections, by lesson. */
export function parseStandards(text: string | null): Map<string, string> {
  const sections = [...(text ?? "").matchAll(SECTION)];
  return new Map(sections.map(([section, id = ""]) => [id, `${section.replaceAll("\r\n", "\n").trimEnd()}\n`]));
}

/** What people wrote around the sections. */
export function textOutsideStandards(text: string | null): string {
  const words = (part: string): string => part.replace(/\s+/g, " ").trim();
  return words(words((text ?? "").replace(SECTION, "")).replace(words(HEADING), ""));
}

/** Adds, replaces or, with no `section`, removes one lesson's section. The rest stays as it is. */
export function withStandard(text: string | null, lesson_id: string, section: string | undefined): string | null {
  const present = parseStandards(text).get(lesson_id);
  if (present === section) return text;
  const newline = text?.includes("\r\n") ? "\r\n" : "\n";
  const written = (section ?? "").replaceAll("\n", newline);
  if (text && present) return text.replace(SECTION, (old, id) => (id === lesson_id ? written : old));
  const start = text?.trim() ? text : HEADING;
  return start + newline.repeat(start.endsWith("\n") ? 1 : 2) + written;
}
