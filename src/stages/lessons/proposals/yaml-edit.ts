import { isDeepStrictEqual } from "node:util";
import { type Document, isMap, isScalar, isSeq } from "yaml";
import { parseYamlMap, type YamlMap, yamlDocument } from "../../../system/yaml.ts";

/** Changes a document and keeps its comments. Lines whose meaning is the same keep their spacing too. */
export function editYaml(original: string | null, change: (document: Document) => void): string {
  const text = original ?? "";
  const document = yamlDocument(text, { merge: true, logLevel: "error" });
  change(document);
  let printed = document.toString({ lineWidth: 0, flowCollectionPadding: !/\[[^\s\]]/.test(text) });
  if (text.includes("\r\n")) printed = printed.replace(/\r?\n/g, "\r\n");
  const withoutSpacing = (line: string): string => `${line.search(/\S/)}${line.replace(/\s/g, "")}`;
  const written = new Map(text.split("\n").map((line) => [withoutSpacing(line), line]));
  const respaced = printed
    .split("\n")
    .map((line) => (line.trim() && written.get(withoutSpacing(line))) || line)
    .join("\n");
  return isDeepStrictEqual(parseYamlMap(respaced), parseYamlMap(printed)) ? respaced : printed;
}

export function readRequiredChecks(config: string | null): string[] {
  const required = (parseYamlMap(config)?.checks as YamlMap | null | undefined)?.required;
  return Array.isArray(required) ? required.map((command) => String(command).trim()) : [];
}

/** The config with commands added to and dropped from `checks.required`. */
export function withRequiredChecks(
  config: string | null,
  add: readonly string[],
  drop: readonly string[],
): string | null {
  const present = readRequiredChecks(config);
  const added = [...new Set(add)].filter((command) => !present.includes(command));
  if (added.length === 0 && !drop.some((command) => present.includes(command))) return config;
  return editYaml(config, (document) => {
    // A key with nothing under it, or an alias, cannot be added to in place.
    const replace = (path: string[], value: unknown): void => {
      const old: unknown = document.getIn(path, true);
      const comments = isScalar(old) ? [old.commentBefore, old.comment].filter(Boolean).join("\n") : "";
      document.setIn(path, Object.assign(document.createNode(value), { commentBefore: comments || undefined }));
    };
    if (!isMap(document.contents)) document.contents = document.createNode({});
    if (!isMap(document.get("checks"))) replace(["checks"], parseYamlMap(config)?.checks ?? {});
    if (!isSeq(document.getIn(["checks", "required"]))) replace(["checks", "required"], present);
    const list = document.getIn(["checks", "required"]);
    if (!isSeq(list)) return;
    list.items = list.items.filter((_, index) => !drop.includes(present[index] ?? ""));
    for (const command of added) list.add(document.createNode(command));
  });
}
