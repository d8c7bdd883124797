import { readUntrustedFile } from "../../../system/untrusted-file.ts";
import { parse, parts, type SyntaxNode } from "../../syntax/index.ts";

export const TEST_NAME = /^(Test|Example|Fuzz)/;
const TEST_FOLDER = /(^|\/)(testdata|tests?|e2e|fixtures|goldens?|test_?(utils?|helpers?)|__snapshots__)\//;

export function isTestFile(path: string): boolean {
  return path.endsWith("_test.go");
}

export function isTestPath(path: string): boolean {
  return isTestFile(path) || TEST_FOLDER.test(path) || path.endsWith(".golden");
}

/** The text of a file's top-level declarations, by name. Each member of a group stands for the whole group. */
export async function parseDeclarations(source: string): Promise<Map<string, string>> {
  const tree = await parse("a_test.go", source, { maxLength: Number.POSITIVE_INFINITY });
  const declarations = new Map<string, string>();
  let previousEnd = 0;
  // Code that the grammar rejects may still hold whole declarations.
  for (const node of parts(tree).flatMap((each) => (each.type === "ERROR" ? parts(each) : [each]))) {
    const embedded = source.slice(previousEnd, node.start).match(/^\/\/go:embed .*\n/gm) ?? [];
    for (const name of declaredNames(node)) declarations.set(name, embedded.join("") + node.text);
    previousEnd = node.end;
  }
  return declarations;
}

function declaredNames(node: SyntaxNode): string[] {
  if (/^((var|const|type)_declaration|var_spec_list)$/.test(node.type)) return parts(node).flatMap(declaredNames);
  if (!/^(function_declaration|(var|const|type)_spec|type_alias)$/.test(node.type)) return [];
  return parts(node).flatMap(({ field, text }) => (field === "name" ? [text] : []));
}

export async function readDeclarations(root: string, file: string): Promise<Map<string, string>> {
  return parseDeclarations((await readUntrustedFile(root, file)) ?? "");
}
