import { posix } from "node:path";
import type { Git } from "../../system/git/git.ts";
import { foldConstants } from "./constants.ts";
import { addedLines, type Edit, type InspectedPatch, readHunks, readText } from "./edits.ts";
import { classifyLiteral } from "./literal-kind.ts";
import { detectLanguage, isLiteral, syntaxText, type Token, tokenize } from "./tokens.ts";

const MAX_FIXTURES = 20;
const MAX_TERMS = 200;
/** What precedes the bracket before a string that is a title or a module's name. */
const NOT_DATA = /^(test|it|describe|suite|context|require|import|Run|DisplayName|Errorf|Fatalf)$/;

/** The data in a patch's tests and their fixtures, in lower case. */
export class TestValues {
  readonly #values: ReadonlySet<string>;
  readonly #productTerms: ReadonlySet<string>;
  readonly #text: string;
  readonly #atoms: ReadonlySet<string>;

  constructor(values: readonly string[], productTerms: ReadonlySet<string>) {
    this.#productTerms = productTerms;
    this.#values = new Set(values.map(normalised));
    this.#text = [...this.#values].join("\0");
    this.#atoms = new Set(splitWordsAndNumbers(this.#text));
  }

  has({ text }: Token): boolean {
    return this.#values.has(normalised(text));
  }

  /** Whether the product used this term before the patch, so that it is not the test's invention. */
  isProductTerm({ text }: Token): boolean {
    return this.#productTerms.has(text);
  }

  /** Like `has`, but also true for part of a value, and for several values joined in one string, such as "3,1999". */
  resembles(token: Token): boolean {
    if (this.has(token)) return true;
    const text = normalised(token.text);
    if (token.kind === "number") return text.length > 2 && this.#atoms.has(text);
    if (text.length > 3 && this.#text.includes(text)) return true;
    const numbers = splitWordsAndNumbers(text).filter((atom) => /^\d/.test(atom));
    const isList = numbers.length > 1 && /[,:|;]/.test(text);
    return isList && numbers.every((number) => this.#atoms.has(number));
  }
}

function normalised(text: string): string {
  return text.trim().toLowerCase();
}

function splitWordsAndNumbers(text: string): string[] {
  return text.match(/\d+(?:\.\d+)?|\p{L}+/gu) ?? [];
}

export async function readTestValues(git: Git, patch: InspectedPatch, edits: readonly Edit[]): Promise<TestValues> {
  const read = async (path: string): Promise<string[]> => {
    const [text, language] = [await readText(git, patch.head, path), detectLanguage(path)];
    if (!language) return [text, ...text.split(/[\n,;\t]/), ...listLiterals(tokenize(text, "js"), new Set())];
    return listLiterals(foldConstants(tokenize(text, language)), addedLines(await readHunks(git, patch, path)));
  };
  const values = edits.map(({ testTokens, added }) => listLiterals(testTokens, added));
  const own = new Set([...patch.paths, ...patch.testFiles].filter(patch.isTest));
  for (const path of own) values.push(await read(path));

  const named = new Set(values.flat().map((value) => posix.basename(value)));
  const fixtures = (await git.listFiles(patch.head)).filter(
    (path) => named.has(posix.basename(path)) && patch.isTest(path) && !own.has(path),
  );
  for (const path of fixtures.slice(0, MAX_FIXTURES)) values.push(await read(path));
  return new TestValues(values.flat(), await productTerms(git, patch, values.flat()));
}

async function productTerms(
  git: Git,
  { base, isTest }: InspectedPatch,
  values: readonly string[],
): Promise<Set<string>> {
  const isTerm = (text: string): boolean =>
    /^[a-z][\w.-]*$/i.test(text) && classifyLiteral({ kind: "string", text, line: 0 }) === "plain";
  const terms = [...new Set(values)].filter(isTerm).slice(0, MAX_TERMS);
  if (terms.length === 0) return new Set();
  const input = terms.map((term) => `"${term}"\n'${term}'\n`).join("");
  const { stdout } = await git.try(["grep", "-ozIF", "-f", "-", base], { input });
  const matches = stdout
    .toString()
    .split("\n")
    .map((line) => line.slice(base.length + 1).split("\0"));
  return new Set(
    matches.flatMap(([path = "", quoted = ""]) => (detectLanguage(path) && !isTest(path) ? quoted.slice(1, -1) : [])),
  );
}

/** The literals on added lines, and on older lines that define a name which those use. With no added line, all. */
function listLiterals(tokens: readonly Token[], added: ReadonlySet<number>): string[] {
  const used = new Set(tokens.filter(({ line }) => added.has(line)).map(syntaxText));
  const definitions = tokens.filter(
    (token, at) => token.kind === "word" && used.has(token.text) && /^:?=$/.test(syntaxText(tokens[at + 1])),
  );
  const lines = new Set([...added, ...definitions.map(({ line }) => line)]);
  const isData = (token: Token, at: number): boolean =>
    isLiteral(token) && !(syntaxText(tokens[at - 1]) === "(" && NOT_DATA.test(syntaxText(tokens[at - 2])));
  return tokens
    .filter((token, at) => isData(token, at) && (added.size === 0 || lines.has(token.line)))
    .map(({ text }) => text);
}
