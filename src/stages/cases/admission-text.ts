import { isDeepStrictEqual } from "node:util";
import { isMap, isNode, isScalar, parseDocument, stringify } from "yaml";
import type { Case } from "../../core/cases/case.ts";
import { parseYamlMap } from "../../system/yaml.ts";

/** The keys that `case admit` writes into a case's file. */
export type AdmissionKeys = Required<Pick<Case, "priority" | "status" | "admitted">>;

/** The text of a valid case with the stamp's keys set, and every other character as it was. */
export function withAdmission(text: string, keys: AdmissionKeys): string {
  let edited = text;
  let previous = "id";
  for (const [key, value] of Object.entries(keys)) {
    edited = splice(edited, key, value, previous);
    previous = key;
  }
  if (isDeepStrictEqual(parseYamlMap(edited), { ...parseYamlMap(text), ...keys })) return edited;
  // Anchors and the like can defeat a splice. Printing the document anew still keeps its comments.
  const document = parseDocument(text, { merge: true });
  for (const [key, value] of Object.entries(keys)) document.set(key, value);
  return document.toString({ lineWidth: 0 });
}

/** Replaces a top-level entry, or else adds it after the entry `previous`. */
function splice(text: string, key: string, value: unknown, previous: string): string {
  const map = parseDocument(text).contents;
  if (!isMap(map)) return text;
  const named = (name: string) => (pair: { key: unknown }) => isScalar(pair.key) && pair.key.value === name;
  const own = map.items.find(named(key));
  const pair = own ?? map.items.find(named(previous));
  if (!pair) return text;
  const start = pair.key.range[0];
  const end = text.slice(0, (isNode(pair.value) ? pair.value : pair.key).range[1]).trimEnd().length;

  if (map.flow) {
    const entry = `${JSON.stringify(key)}: ${JSON.stringify(value)}`;
    return text.slice(0, own ? start : end) + (own ? entry : `, ${entry}`) + text.slice(end);
  }
  const margin = " ".repeat(start - text.lastIndexOf("\n", start) - 1);
  const newline = (text.includes("\r\n") ? "\r\n" : "\n") + margin;
  const entry = stringify({ [key]: value }, { lineWidth: 0, blockQuote: false })
    .trimEnd()
    .replaceAll("\n", newline);
  if (own) return text.slice(0, start) + entry + text.slice(end);
  const lineEnd = end + text.slice(end).search(/\r?\n|$/);
  return text.slice(0, lineEnd) + newline + entry + text.slice(lineEnd);
}
