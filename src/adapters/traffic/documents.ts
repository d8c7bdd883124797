import { type HearsayError, invalid, messageOf } from "../../core/errors.ts";
import { yamlDocument } from "../../system/yaml.ts";
import { describeSyntaxError } from "../files/json-value.ts";

/** Undefined if the line is not JSON. */
export function tryParseJson(line: string): unknown {
  try {
    return JSON.parse(line.trimEnd().replace(/,$/, ""));
  } catch {
    return undefined;
  }
}

export function parseJsonDocument(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const { what, position } = describeSyntaxError(error);
    const where = position > 0 ? `${name}:${lineAt(text, position)}` : name;
    throw invalid("json_broken", `${where}: not valid JSON: ${what}`, "Mend it, or export it again.");
  }
}

export function parseYamlDocument(text: string, name: string): unknown {
  // Checking that keys are unique takes quadratic time.
  const document = yamlDocument(text, { prettyErrors: false, merge: true, uniqueKeys: false, logLevel: "error" });
  const broken = (where: string, what: string): HearsayError =>
    invalid("yaml_broken", `${where}: not valid YAML: ${what}`, "Mend it, or export it again.");
  const [fault] = document.errors;
  if (fault) throw broken(`${name}:${lineAt(text, fault.pos[0])}`, fault.message);
  try {
    return document.toJS({ maxAliasCount: 10_000 });
  } catch (error) {
    throw broken(name, messageOf(error));
  }
}

function lineAt(text: string, position: number): number {
  return text.slice(0, position).split("\n").length;
}
