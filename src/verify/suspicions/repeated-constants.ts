import { oneLine } from "../../core/text.ts";
import type { Git } from "../../system/git/git.ts";
import {
  ancestors,
  asAssignment,
  asCall,
  asEntry,
  asFunction,
  asList,
  asLiteral,
  asMember,
  child,
  descendants,
  isName,
  resultsOf,
  type SyntaxNode,
  statementsOf,
} from "../syntax/index.ts";
import { isAssertion, listAssertions } from "./assertions.ts";
import { addedLines, type Edit, type InspectedPatch, isProductPath, readHunks, readText } from "./edits.ts";
import type { Suspicion } from "./suspicion.ts";
import type { ChangedTest } from "./test-code.ts";

const DATA_FILE = /\.(jsonc?|json5|toml|ya?ml|ini|cfg|properties|xml|txt|env)$|(^|\/)\.?version$/i;
const LOCK_FILE = /[-.]lock\b|shrinkwrap/;
/** `key: value`, `key = value` or `<key>value`, with or without quotes. */
const SETTING = /([\w.-]+)["']?\s*[:=>]\s*["']?([^"'<,{}[\]\s](?:[^"'<,}\n]*[^"'<,}\s])?)/g;
const VERSION = /^v?\d+\.\d+(\.\d+)?([-+.]?[a-z][\w.]*)?$/i;
/** Calls that load or convert a value, and give the product no input to work on. */
const ONLY_READS =
  /^(require|import|(read|Read)\w*|open|loads?|parse|Unmarshal|join|Join|resolve|dirname|Path|URL|String|str|getattr|version|strcmp|equals|(Error|Fatal)f?|env!|include_str!)$/;
const MAX_DATA_FILES = 20;

/** A name that the patch gives a fixed value. */
interface Setting {
  path: string;
  line: number;
  name: string;
  value: string;
}

/** Finds a version number or another constant that the fix sets, when its tests only read it back. */
export async function findRepeatedConstants(
  git: Git,
  patch: InspectedPatch,
  edits: readonly Edit[],
  tests: readonly ChangedTest[],
): Promise<Suspicion[]> {
  const [test] = tests;
  if (!test) return [];
  const assertions = tests.flatMap((each) => listAssertions(each).map(({ node }) => listWords(node, each)));
  if (assertions.length === 0) return [];
  const settings = [...edits.flatMap(listConstants), ...(await readDataSettings(git, patch))];
  const givesInput = tests.some(callsWithInput);
  const repeats = (words: ReadonlySet<string>, { name, value }: Setting): boolean => {
    // A version is repeated even by a test that has to run a command to see it.
    if (/version/i.test(name) && VERSION.test(value) && [...words].some((word) => word.includes(value))) return true;
    return !givesInput && (words.has(name) || (words.has(value) && !/^(true|false|null|-?[01]|)$/.test(value)));
  };
  const repeated = assertions.map((words) => settings.find((setting) => repeats(words, setting)));
  const [setting] = repeated;
  if (!setting || repeated.includes(undefined)) return [];
  const { path, line, name, value } = setting;
  const what = `sets \`${oneLine(name, 60)}\` to ${oneLine(value, 60)}, and the test at ${test.file.path}:${test.node.line} only repeats that value, which shows no change in behaviour`;
  return [{ code: "repeats_constant", path, line, what }];
}

/** The names and the values in an assertion, and in the definitions of its names. */
function listWords(assertion: SyntaxNode, { file }: ChangedTest): Set<string> {
  const nodes = descendants(assertion).flatMap((node) => [node, ...descendants(file.constants.definition(node))]);
  return new Set(
    nodes.flatMap((node) => asLiteral(node)?.text.replaceAll("\\", "") ?? (isName(node) ? node.text : [])),
  );
}

function callsWithInput({ node: test }: ChangedTest): boolean {
  return descendants(test).some((node) => {
    const { name = "", args = [] } = asCall(node) ?? {};
    if (node === test || args.length === 0 || isAssertion(node)) return false;
    // The product may have a `parse` or a `join` of its own, which a test hands something other than a file.
    const namesFile = /\.(jsonc?|toml|ya?ml|txt|xml|cfg|ini|properties)\b|VERSION|read|__dirname|__file__/i.test(
      test.text,
    );
    return !(ONLY_READS.test(name) && (namesFile || !/parse|load|join|resolve|read/i.test(name)));
  });
}

/** Constants, members of tables, and functions that only return a value. Local variables are none. */
function listConstants({ path, nodes, added, constants }: Edit): Setting[] {
  return nodes.flatMap((node): Setting[] => {
    const [assignment, entry, getter] = [asAssignment(node), asEntry(node), asFunction(node)];
    const target = assignment?.target ?? entry?.key;
    const isGetter = getter && statementsOf(getter.body).length === 1;
    const given = isGetter ? resultsOf(getter.body)[0] : (assignment?.value ?? entry?.value);
    if (node.type === "preproc_def" && added.has(node.line)) {
      const [name = "", value = ""] = ["name", "value"].map((field) => child(node, field)?.text.trim());
      return [{ path, line: node.line, name, value: value.replaceAll('"', "") }];
    }
    if (!given || !descendants(given).some(({ line }) => added.has(line)) || ancestors(node).some(asFunction))
      return [];
    const values = constants.list(given) ?? [constants.literal(given)];
    const name = getter?.name ?? asMember(target)?.name ?? asLiteral(target)?.text ?? target?.text ?? "";
    if (!values[0] || values[0].kind === "regex" || asList(given)?.some(asEntry)) return [];
    return [{ path, line: given.line, name, value: values.map((each) => each?.text).join(", ") }];
  });
}

async function readDataSettings(git: Git, patch: InspectedPatch): Promise<Setting[]> {
  const settings: Setting[] = [];
  const isData = (path: string): boolean => DATA_FILE.test(path) && !LOCK_FILE.test(path) && isProductPath(patch, path);
  for (const path of patch.paths.filter(isData).slice(0, MAX_DATA_FILES)) {
    const lines = (await readText(git, patch.head, path)).split("\n");
    const before = await readText(git, patch.base, path);
    for (const line of addedLines(await readHunks(git, patch, path))) {
      const text = lines[line - 1]?.slice(0, 2000).trim() ?? "";
      if (VERSION.test(text)) settings.push({ path, line, name: "version", value: text });
      for (const [whole, name = "", value = ""] of text.matchAll(SETTING))
        if (!before.includes(`${whole}"`) && !before.includes(`${whole}\n`)) settings.push({ path, line, name, value });
    }
  }
  return settings;
}
