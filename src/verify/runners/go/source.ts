import { readUntrustedFile } from "../../../system/untrusted-file.ts";

export const TEST_NAME = /^(Test|Example|Fuzz)/;
const TEST_FOLDER = /(^|\/)(testdata|tests?|e2e|fixtures|goldens?|test_?(utils?|helpers?)|__snapshots__)\//;
const COMMENT_OR_LITERAL = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|`[^`]*`?|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?/g;
const DECLARATION = /^(?:func|var|const|type)\b ?([\p{L}\p{N}_]*)/gmu;

export function isTestFile(path: string): boolean {
  return path.endsWith("_test.go");
}

export function isTestPath(path: string): boolean {
  return isTestFile(path) || TEST_FOLDER.test(path) || path.endsWith(".golden");
}

/** The text of a file's top-level declarations, by name. Each member of a group stands for the whole group. */
export function parseDeclarations(source: string): Map<string, string> {
  const code = source.replace(COMMENT_OR_LITERAL, (text) => " ".repeat(text.length));
  const starts = [...code.matchAll(DECLARATION)];
  const declarations = new Map<string, string>();
  let previousEnd = 0;
  for (const [position, { index, 0: opening, 1: name }] of starts.entries()) {
    const body = code.slice(index, starts[position + 1]?.index);
    // A literal that ends a variable's line is blank in `body`.
    const lineEnd = source.indexOf("\n", index + body.trimEnd().length);
    const end = lineEnd < 0 ? source.length : lineEnd;
    const embedded = source.slice(previousEnd, index).match(/^\/\/go:embed .*\n/gm) ?? [];
    const members = opening.startsWith("func") ? [] : (body.match(/(?<=^\t)\w+/gm) ?? []);
    for (const each of name ? [name] : members) declarations.set(each, embedded.join("") + source.slice(index, end));
    previousEnd = end;
  }
  return declarations;
}

export async function readDeclarations(root: string, file: string): Promise<Map<string, string>> {
  return parseDeclarations((await readUntrustedFile(root, file)) ?? "");
}
