import { isDeepStrictEqual } from "node:util";
import { Document, isScalar, isSeq, parseDocument, visit } from "yaml";
import { Lesson } from "../../core/records/lesson.ts";
import { parseLesson, repairYaml } from "./parse.ts";

const FIELDS = Lesson.keyof().options;
const STYLE = { lineWidth: 0, flowCollectionPadding: false };

function isUnset(value: unknown): boolean {
  return value === null || value === "" || (Array.isArray(value) && value.length === 0);
}

/**
 * The text of the lesson's file. With `previousText`, only changed fields are rewritten, so comments and unknown keys
 * stay.
 */
export function formatLesson(lesson: Lesson, previousText?: string | null): string {
  if (!previousText) {
    const fields = FIELDS.filter((key) => !isUnset(lesson[key])).map((key) => [key, lesson[key]]);
    return new Document(Object.fromEntries(fields)).toString(STYLE);
  }
  const before = parseLesson(`${lesson.lesson_id}.yaml`, previousText);
  const changed = FIELDS.filter((key) => !isDeepStrictEqual(before[key], lesson[key]));
  if (changed.length === 0) return previousText;

  // The failsafe schema reads every scalar as a string, so commits such as `0123456` and `12e4567` stay as typed.
  const document = parseDocument(repairYaml(previousText), { schema: "failsafe" });
  for (const key of changed) {
    if (isUnset(lesson[key])) document.delete(key);
    else rewriteField(document, key, before[key], lesson[key]);
  }
  const text = (previousText.startsWith("\uFEFF") ? "\uFEFF" : "") + document.toString(STYLE);
  return previousText.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
}

function rewriteField(document: Document, key: string, before: unknown, after: unknown): void {
  const old = document.get(key, true);
  const toNode = (value: unknown): ReturnType<Document["createNode"]> => {
    const node = document.createNode(value);
    visit(node, {
      Scalar(_, scalar) {
        if (/^([\d.e+-]+|null|true|false|~)$/i.test(String(scalar.value)) && !/^\d{4}-/.test(String(scalar.value)))
          scalar.type = "QUOTE_DOUBLE";
      },
    });
    return node;
  };
  if (Array.isArray(before) && Array.isArray(after) && old && before.length > 0) {
    const holds = (list: unknown[], item: unknown): boolean => list.some((each) => isDeepStrictEqual(each, item));
    if (!isScalar(old) && before.every((item) => holds(after, item))) {
      const list = isSeq(old) ? old : document.createNode([old]);
      for (const item of after) if (!holds(before, item)) list.items.push(toNode(item));
      document.set(key, list);
      return;
    }
  }
  const { comment, commentBefore } = (old ?? {}) as { comment?: string; commentBefore?: string };
  document.set(key, Object.assign(toNode(after), { comment, commentBefore }));
}
