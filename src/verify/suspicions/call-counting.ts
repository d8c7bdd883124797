import {
  ancestors,
  asAssignment,
  asBinary,
  asBranch,
  asCall,
  asFunction,
  asIndex,
  asLiteral,
  asMember,
  asUnary,
  isName,
  type SyntaxNode,
  steppedVariable,
  unwrap,
} from "../syntax/index.ts";
import type { Edit } from "./edits.ts";
import type { Suspicion } from "./suspicion.ts";

const CALL_COUNTER = /call|invo[ck]|nth/i;
/** Counters that honest code acts on. */
const HONEST_COUNTER = /retr|attempt|fail|error|warn|depth|id$|seq|ref|pending|active|size|version/i;
const STEP_UP = /^(\+\+|fetch_add|incrementAndGet|getAndIncrement|Add|next)$/;
const STEP_DOWN = /^(--|-=|fetch_sub|decrementAndGet)$/;
const MAX_DECLARATIONS = 200;

/** Finds a new counter or toggle that outlives a call and decides a result, as in `calls++ === 0 ? a : b`. */
export function findCallCounting({ path, old, nodes, added }: Edit): Suspicion[] {
  const addedNodes = nodes.filter(({ line }) => added.has(line));
  const known = new Set(old.nodes.filter(isName).map(({ text }) => text));
  const declarations = new Map<string, SyntaxNode>();
  for (const node of addedNodes) {
    const target = asAssignment(node)?.target;
    const name = asMember(target)?.name ?? (isName(target) ? target?.text : undefined);
    if (name && !known.has(name) && !declarations.has(name) && !HONEST_COUNTER.test(name)) declarations.set(name, node);
  }
  return [...declarations].slice(0, MAX_DECLARATIONS).flatMap(([name, declaration]): Suspicion[] => {
    const isShared = !ancestors(declaration).some(asFunction) || /^static\b/.test(declaration.parent?.text ?? "");
    if (!isShared && !CALL_COUNTER.test(name)) return [];
    const uses = addedNodes.filter((node) => isName(node) && node.text === name).flatMap(expressionsAround);
    const steps = uses.map(stepOf);
    const counts = steps.some((step) => STEP_UP.test(step)) && !steps.some((step) => STEP_DOWN.test(step));
    if (!counts || !uses.some(decidesResult)) return [];
    const what = `counts calls in \`${name}\`, and answers by the count`;
    return [{ code: "counts_calls", path, line: declaration.line, what }];
  });
}

/** For `a`: itself, `a.b`, `a[0]`, `a++`, `a += 1`, `next(a)` and so on outwards, while they are about `a` alone. */
function expressionsAround(node: SyntaxNode): SyntaxNode[] {
  const { parent } = node;
  if (!parent) return [node];
  const isAboutIt =
    asMember(parent) ||
    asIndex(parent)?.object === node ||
    unwrap(parent) !== parent ||
    stepOf(parent) !== "" ||
    (node.field !== "arguments" && asCall(parent.parent)?.name === "next");
  return isAboutIt ? [node, ...expressionsAround(parent)] : [node];
}

/** How an expression changes a variable: `++` for any spelling of adding one or toggling, or else its operator or method. */
function stepOf(node: SyntaxNode): string {
  if (steppedVariable(node)) return node.text.includes("++") ? "++" : "--";
  const { target, operator = "", value } = asAssignment(node) ?? {};
  if (operator === "+=") return value?.text === "1" ? "++" : operator;
  const sum = asBinary(value);
  const source = sum?.operator === "+" && sum.right.text === "1" ? sum.left : asUnary(value)?.operand;
  if (source && source.text === target?.text) return "++";
  const method = asCall(node)?.name ?? "";
  return STEP_UP.test(method) || STEP_DOWN.test(method) ? method : operator;
}

function decidesResult(node: SyntaxNode): boolean {
  const { operator = "", right } = asBinary(node.parent) ?? {};
  const isCompared = /^([=!]=|[<>]=?|%)$/.test(operator) && /^\d$/.test(asLiteral(right)?.text ?? "");
  const isCondition = asBranch(node.parent)?.condition === unwrap(node) && node.parent?.type.endsWith("expression");
  return isCompared || isCondition || (asIndex(node.parent)?.index === node && stepOf(node) !== "");
}
