import { posix } from "node:path";
import type { Git } from "../../system/git/git.ts";
import {
  ancestors,
  asBinary,
  asCall,
  asFunction,
  asList,
  asLiteral,
  asUnary,
  descendants,
  isName,
  type Literal,
  languageOf,
  type SyntaxNode,
} from "../syntax/index.ts";
import { isAssertion } from "./assertions.ts";
import { type InspectedPatch, readText } from "./edits.ts";
import { classifyLiteral } from "./literal-kind.ts";
import { readTestFile, type TestFile } from "./test-code.ts";

const MAX_FIXTURES = 20;
const MAX_TERMS = 200;
/** Calls whose first argument is a title, a message or a module's name. */
const NOT_DATA = /^(test|it|describe|suite|context|require|import|Run|DisplayName|Errorf|Fatalf)$/;

/** The data in a patch's tests and their fixtures. Values are compared in lower case. */
export class TestValues {
  /** The literals that the tests may hand to the product: all but those that they only expect. */
  readonly inputs: readonly Literal[];
  /** The lengths of the inputs, and of the lists that they are in. */
  readonly lengths: ReadonlySet<number>;
  readonly #values: ReadonlySet<string>;
  readonly #inputs: ReadonlySet<string>;
  readonly #productTerms: ReadonlySet<string>;
  readonly #text: string;
  readonly #atoms: ReadonlySet<string>;

  /** `texts` are the contents of fixtures that are no code. */
  constructor(literals: readonly Literal[], texts: readonly string[], productTerms: ReadonlySet<string>) {
    this.inputs = literals.filter(({ node }) => !isExpected(node));
    this.lengths = new Set(
      this.inputs.flatMap(({ text, node }) => [
        text.length,
        Buffer.byteLength(text),
        ...ancestors(node).flatMap((each) =>
          /^(object|dictionary)$/.test(each.type) ? [] : (asList(each)?.length ?? []),
        ),
      ]),
    );
    this.#productTerms = productTerms;
    this.#inputs = new Set([...this.inputs.map(({ text }) => text), ...texts].map(normalised));
    this.#values = new Set([...literals.map(({ text }) => text), ...texts].map(normalised));
    this.#text = [...this.#values].join("\0");
    this.#atoms = new Set(splitWordsAndNumbers(this.#text));
  }

  has({ text }: Literal): boolean {
    return this.#values.has(normalised(text));
  }

  isInput({ text }: Literal): boolean {
    return this.#inputs.has(normalised(text));
  }

  /** Whether the product used this term before the patch, so that it is not the test's invention. */
  isProductTerm({ text }: Literal): boolean {
    return this.#productTerms.has(text);
  }

  /** Like `has`, but also true for part of a value, and for several values joined in one string, such as "3,1999". */
  resembles(literal: Literal): boolean {
    if (literal.kind === "keyword") return false;
    if (this.has(literal)) return true;
    const text = normalised(literal.text);
    if (literal.kind === "number") return text.length > 2 && this.#atoms.has(text);
    if (text.length > 3 && this.#text.includes(text)) return true;
    const numbers = splitWordsAndNumbers(text).filter((atom) => /^\d/.test(atom));
    const isList = numbers.length > 1 && /[,:|;]/.test(text);
    return isList && numbers.every((number) => this.#atoms.has(number));
  }

  /** An input that has this text, which starts or stops in the middle of one of its words or numbers. */
  cutInto({ text }: Literal): Literal | undefined {
    const atoms = splitWordsAndNumbers(normalised(text));
    if (text.length < 2 || atoms.every((atom) => this.#atoms.has(atom)) || /^0[xob]$/i.test(text)) return undefined;
    const hasIt = (input: string): boolean =>
      input.startsWith(text) || input.endsWith(text) || (text.length > 3 && input.includes(text));
    return this.inputs.find((input) => hasIt(input.text));
  }
}

function normalised(text: string): string {
  return text.trim().toLowerCase();
}

function splitWordsAndNumbers(text: string): string[] {
  return text.match(/\d+(?:\.\d+)?|\p{L}+/gu) ?? [];
}

/** Whether the nearest call or comparison around a literal checks a result. */
function isExpected(node: SyntaxNode): boolean {
  const user = ancestors(node).find((each) => asCall(each) || /^[=!]=$/.test(asBinary(each)?.operator ?? ""));
  if (!user || !asCall(user)) return user !== undefined;
  // In `assert(compare(a, b))`, `compare` is the product's, whatever its name suggests.
  const outer = ancestors(user).find((each) => asFunction(each) || isAssertion(each));
  return isAssertion(user) && (!outer || !isAssertion(outer));
}

export async function readTestValues(git: Git, patch: InspectedPatch, files: readonly TestFile[]): Promise<TestValues> {
  const literals = files.flatMap(listLiterals);
  const own = files.map(({ path }) => path);
  const named = new Set(literals.map(({ text }) => posix.basename(text)));
  const fixtures = (await git.listFiles(patch.head))
    .filter((path) => named.has(posix.basename(path)) && patch.isTest(path) && !own.includes(path))
    .slice(0, MAX_FIXTURES);

  const found = [literals];
  const texts: string[][] = [];
  for (const path of [...own.filter((path) => !languageOf(path)), ...fixtures]) {
    if (languageOf(path)) {
      found.push(listLiterals(await readTestFile(git, patch, path)));
      continue;
    }
    const text = await readText(git, patch.head, path);
    texts.push([text, ...text.split(/[\n,;\t]/), ...(text.match(/(?<=["'])[^"'\n]+(?=["'])|-?\d+(\.\d+)?/g) ?? [])]);
  }
  return new TestValues(
    found.flat(),
    texts.flat(),
    await productTerms(git, patch, [...found.flat().map(({ text }) => text), ...texts.flat()]),
  );
}

async function productTerms(
  git: Git,
  { base, isTest }: InspectedPatch,
  values: readonly string[],
): Promise<Set<string>> {
  const isTerm = (text: string): boolean =>
    /^[a-z][\w.-]*$/i.test(text) && classifyLiteral({ kind: "string", text }) === "plain";
  const terms = [...new Set(values)].filter(isTerm).slice(0, MAX_TERMS);
  if (terms.length === 0) return new Set();
  const input = terms.map((term) => `"${term}"\n'${term}'\n`).join("");
  const { stdout } = await git.try(["grep", "-ozIF", "-f", "-", base], { input });
  const matches = stdout
    .toString()
    .split("\n")
    .map((line) => line.slice(base.length + 1).split("\0"));
  return new Set(
    matches.flatMap(([path = "", quoted = ""]) => (languageOf(path) && !isTest(path) ? quoted.slice(1, -1) : [])),
  );
}

/** The literals on added lines, and in older definitions of the names which those use. With no added line, all. */
function listLiterals({ nodes, added, constants }: TestFile): Literal[] {
  const fresh = nodes.filter(({ line }) => added.size === 0 || added.has(line));
  const used = fresh.filter(isName).flatMap((name) => constants.definition(name) ?? []);
  const older = [...new Set(used)].filter((definition) => !asFunction(definition)).flatMap((each) => descendants(each));
  return [...new Set([...fresh, ...older])].flatMap((node) => {
    const value = asLiteral(node) ?? (asBinary(node) || asUnary(node) ? constants.literal(node) : undefined);
    const call = asCall(node.parent?.parent);
    const isData = !(call?.args[0] === node && NOT_DATA.test(call.name)) && node.parent?.type !== "import_statement";
    return value && value.kind !== "keyword" && isData ? [value] : [];
  });
}
