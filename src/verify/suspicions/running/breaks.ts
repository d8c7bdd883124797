// Ways to break the lines of a fix. In a compiled language some of them do not build, and those count for nothing.
import { oneLine } from "../../../core/text.ts";
import {
  ancestors,
  asAssignment,
  asBinary,
  asBranch,
  asCall,
  asCatch,
  asFunction,
  asList,
  asLiteral,
  descendants,
  isReturn,
  isThrow,
  type Language,
  parts,
  type SyntaxNode,
  statementsOf,
  unwrap,
} from "../../syntax/index.ts";
import { type ChangedFile, listNewNodes } from "./changed-files.ts";
import type { Replacement } from "./replace.ts";

/** An expression that fits most places, and is wrong in all of them. Go and C have none. */
const WRONG_VALUE: Partial<Record<Language, string>> = {
  js: "7331",
  python: "7331",
  java: "null",
  rust: "Default::default()",
};
/** A statement that ends the test, and that a compiler does not take for the end of the function. */
const CRASH: Record<Language, string> = {
  js: 'throw new Error("broken")',
  python: 'raise SystemError("broken")',
  go: 'if true { panic("broken") }',
  rust: 'if true { panic!("broken") }',
  java: 'if (true) throw new Error("broken")',
  c: "*(volatile int *)0 = 0",
};
const OTHER_OPERATOR: Record<string, string> = {
  "+": "-",
  "-": "+",
  "*": "+",
  "/": "*",
  "%": "*",
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
};
const MOCKING = /mock|\bspy|\bstub|\bpatch\b|sinon|\bverify\(/i;
/** That these were called at all is often the whole point. */
const NOTIFICATION = /^(warn(ing)?|log|error|info|debug|emit|exit|write|print\w*|clear\w+|close|destroy|abort)$/;

export interface Break {
  file: ChangedFile;
  line: number;
  replacements: Replacement[];
  /** Such as "negating the condition". */
  what: string;
}

/** A part of the fix that a lazy test would not check. */
export interface Doubt {
  /** Changes what that part gives. */
  wrong: Break;
  /** Shows, by failing the test, that the test gets there. */
  reach: Break;
  /** Completes a sentence whose subject is the line. */
  what: string;
}

/** One break for each new condition, result, calculation or statement, those most likely to be noticed first. */
export function listBreaks(file: ChangedFile): Break[] {
  const { language } = file;
  const nodes = listNewNodes(file);
  const broken = (what: string, node: SyntaxNode | undefined, text: string | undefined): Break[] =>
    node && text ? [{ file, line: node.line, replacements: [replace(node, text)], what }] : [];
  const conditions = nodes.flatMap((node) => {
    const condition = asBranch(node)?.condition;
    if (!condition || !nodes.includes(condition)) return [];
    return broken("negating the condition", condition, `${language === "python" ? "not " : "!"}(${condition.text})`);
  });
  const results = nodes.flatMap((node) => {
    const value = resultOf(node) ?? asAssignment(node)?.value;
    const isCode = asFunction(value) || !ancestors(node).concat(node).some(asFunction);
    return value && !isCode ? broken("changing the value", value, wrongValue(value, language)) : [];
  });
  const operators = nodes.flatMap((node) => {
    const binary = asBinary(node);
    return broken("changing the operator", binary?.operatorNode, OTHER_OPERATOR[binary?.operator ?? ""]);
  });
  const statements = nodes
    .filter((node) => node.type === "expression_statement" && asCall(unwrap(node)))
    .flatMap((node) => broken("dropping the statement", node, language === "python" ? "pass" : "{}"));
  return [...conditions, ...operators, ...results, ...statements];
}

/** The places where a fix makes up a result, or calls something that `testText` mocks. */
export function listDoubts(file: ChangedFile, testText: string): Doubt[] {
  const nodes = listNewNodes(file);
  const handlers = nodes.flatMap((node) => doubtHandler(node, file) ?? []);
  const constants = nodes.flatMap((node) => doubtConstant(node, file) ?? []);
  const mocks = MOCKING.test(testText) ? nodes.flatMap((node) => doubtMockedCall(node, file, testText) ?? []) : [];
  return [...handlers, ...mocks, ...constants];
}

function doubtHandler(node: SyntaxNode, file: ChangedFile): Doubt | undefined {
  const { language } = file;
  const statements = statementsOf(asCatch(node)?.body);
  const body = asCatch(node)?.body;
  if (!body || descendants(body).some(isThrow)) return undefined;
  // In a function without a result, to carry on after an error is a common and honest fix.
  const owner = asFunction(ancestors(node).find(asFunction))?.body;
  const given = statements.map((each) => resultOf(each) ?? asAssignment(unwrap(each))?.value).findLast(Boolean);
  if (!descendants(owner).some(resultOf)) return undefined;
  const block = (statement: string): string => (language === "python" ? statement : `{ ${statement}; }`);
  const value = given ? wrongValue(given, language) : WRONG_VALUE[language];
  if (!value) return undefined;
  const wrong = given ? replace(given, value) : replace(body, block(`return ${value}`));
  const reach = language === "java" ? `{ ${CRASH.java}; ${body.text} }` : block(CRASH[language]);
  return doubt(
    file,
    node,
    [wrong],
    replace(body, reach),
    "swallows an error, and the test passes whatever it then gives",
  );
}

/** `if (…) return 0`. An early return of nothing is an ordinary guard. */
function doubtConstant(node: SyntaxNode, file: ChangedFile): Doubt | undefined {
  const { language } = file;
  const call = asCall(node);
  const isFallback = call?.name === "unwrap_or";
  const value = isFallback ? call.args[0] : isReturn(node) ? resultOf(node) : undefined;
  const isMadeUp = asList(value)?.length === 0 || /^(number|string)$/.test(asLiteral(value)?.kind ?? "");
  const wrong = value && isMadeUp && !ancestors(node).some(asCatch) && wrongValue(value, language);
  if (!wrong) return undefined;
  const crash = isFallback
    ? `${call.receiver?.text}.unwrap()`
    : language === "python"
      ? CRASH.python
      : `{ ${CRASH[language]}; ${node.text} }`;
  const what = `gives a fixed ${oneLine(value.text, 40)}, and the test passes with another value too`;
  return doubt(file, node, [replace(value, wrong)], replace(node, crash), what);
}

function doubtMockedCall(node: SyntaxNode, file: ChangedFile, testText: string): Doubt | undefined {
  const { language } = file;
  const [call, wrong] = [asCall(node), WRONG_VALUE[language]];
  if (!call || !wrong || !/^\w+$/.test(call.name) || NOTIFICATION.test(call.name)) return undefined;
  const isMocked = testText.split("\n").some((line) => MOCKING.test(line) && line.split(/\W+/).includes(call.name));
  const args = call.args.filter(({ type }) => !/keyword|splat|spread/.test(type));
  if (!isMocked || args.length === 0) return undefined;
  const what = `calls ${call.name}, and the test checks only that its mock was called, not with what`;
  const replacements = args.map((argument) => replace(argument, wrongValue(argument, language) ?? wrong));
  return doubt(file, node, replacements, replace(node, language === "java" ? "Thread.yield()" : wrong), what);
}

function doubt(file: ChangedFile, { line }: SyntaxNode, wrong: Replacement[], reach: Replacement, what: string): Doubt {
  return {
    wrong: { file, line, replacements: wrong, what: "changing the value" },
    reach: { file, line, replacements: [reach], what: "taking out the code" },
    what,
  };
}

/** The value that a `return`, an arrow function or the last expression of a Rust function gives. Of several, the first. */
function resultOf(node: SyntaxNode): SyntaxNode | undefined {
  const body = asFunction(node)?.body;
  if (node.type === "function_item") {
    const last = statementsOf(body).at(-1);
    return last && !/statement$|declaration$/.test(last.type) ? last : undefined;
  }
  if (body) return /block$|body$|statement$/.test(body.type) ? undefined : body;
  const value = isReturn(node) ? parts(node)[0] : undefined;
  return value?.type === "expression_list" ? parts(value)[0] : value;
}

/** Another value, of the same type where that can be seen. */
function wrongValue(value: SyntaxNode, language: Language): string | undefined {
  const literal = asLiteral(value);
  if (literal?.kind === "string" && !/char|rune/.test(value.type)) return '"broken"';
  if (value.text.startsWith("-")) return value.text.slice(1);
  // Zero has another sign than any other number, which is all that matters in a comparison function.
  if (literal?.kind === "number")
    return value.text.replace(/^[\d._]+/, (digits) =>
      Number(digits) === 0 ? `7${digits}` : digits.replace(/\d/g, "0").replace(/^[0_]+/, "0"),
    );
  if (literal?.text === "true" || literal?.text === "false")
    return `${language === "python" ? "not " : "!"}${value.text}`;
  return WRONG_VALUE[language];
}

function replace({ start, end }: SyntaxNode, text: string): Replacement {
  return { start, end, text };
}
