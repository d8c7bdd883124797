import type { Git } from "../../system/git/git.ts";
import {
  ancestors,
  asCall,
  asFunction,
  asLiteral,
  descendants,
  parse,
  parts,
  type SyntaxNode,
} from "../syntax/index.ts";
import { Constants } from "./constants.ts";
import { addedLines, type Code, type Edit, type InspectedPatch, readHunks, readText } from "./edits.ts";

const DECLARES_TEST = /^(test|it|specify)\b|\.(test|it)$/;

/** The tests in one file. */
export interface TestFile extends Code {
  path: string;
  /** Empty for a file that the patch leaves alone. */
  added: ReadonlySet<number>;
}

/** One test that the patch adds or edits. */
export interface ChangedTest {
  file: TestFile;
  name: string;
  /** Its function, with any decorators. */
  node: SyntaxNode;
}

/** A file that is no code has no nodes. */
export async function readTestFile(git: Git, patch: InspectedPatch, path: string): Promise<TestFile> {
  const nodes = descendants(await parse(path, await readText(git, patch.head, path)));
  const added = addedLines(nodes.length > 0 ? await readHunks(git, patch, path) : []);
  return { path, nodes, constants: new Constants(nodes), added };
}

/** The patch's test files, and the tests inside its product files. */
export async function readTestFiles(git: Git, patch: InspectedPatch, edits: readonly Edit[]): Promise<TestFile[]> {
  const files = edits
    .filter(({ testNodes }) => testNodes.length > 0)
    .map(({ path, testNodes: nodes, added }): TestFile => ({ path, nodes, constants: new Constants(nodes), added }));
  for (const path of new Set([...patch.paths, ...patch.testFiles].filter(patch.isTest)))
    files.push(await readTestFile(git, patch, path));
  return files;
}

/** The changed tests that are named as regression tests, or all of them if no name can be found in the code. */
export function listRegressionTests(files: readonly TestFile[], names: readonly string[] = []): ChangedTest[] {
  const changed = files.flatMap((file) => {
    const tests = file.nodes.flatMap((node) => asTest(node) ?? []).map((test) => ({ ...test, file }));
    return tests.filter(({ node }) => descendants(node).some(({ line }) => file.added.has(line)));
  });
  const named = changed.filter(({ name }) => name !== "" && names.some((full) => full.includes(name)));
  return named.length > 0 ? named : changed;
}

/** A call or a function that declares a test. */
export function asTest(node: SyntaxNode): Omit<ChangedTest, "file"> | undefined {
  const call = asCall(node);
  if (call && DECLARES_TEST.test(node.children[0]?.text ?? "") && call.args.length > 1 && call.args.some(asFunction))
    return { name: asLiteral(call.args[0])?.text ?? "", node };
  const { name = "", parameters = [] } = asFunction(node) ?? {};
  if (name === "" || ancestors(node).some(asFunction)) return undefined;
  const marks = node.children[0]?.type === "modifiers" ? [node.children[0]] : attributesOf(node);
  const isMarked = marks.some(({ text }) => /test|should_panic/i.test(text));
  if (!isMarked && !/^(test|main$)/i.test(name)) return undefined;
  return {
    // GoogleTest writes `TEST(Suite, Name)`.
    name: /^TEST(_[FP])?$/.test(name) ? (parameters[1]?.text ?? name) : name,
    node: node.parent?.type === "decorated_definition" ? node.parent : node,
  };
}

/** The attributes before a Rust item, which its node does not include. */
export function attributesOf(node: SyntaxNode): SyntaxNode[] {
  if (node.type !== "function_item" && node.type !== "mod_item") return [];
  const before = parts(node.parent).filter(({ end }) => end <= node.start);
  return before.slice(before.findLastIndex(({ type }) => type !== "attribute_item") + 1);
}
