import {
  asAssignment,
  asBinary,
  asBranch,
  asCall,
  asEntry,
  asList,
  asUnary,
  descendants,
  isReturn,
  isThrow,
  type Literal,
  parts,
  type SyntaxNode,
  statementsOf,
  unwrap,
} from "../syntax/index.ts";
import type { Comparison } from "./comparisons.ts";
import type { Constants } from "./constants.ts";

const FAILURE = /^(Err|errors|Errorf|reject|fail)$|(Error|Exception)$/;
/** Calls that only wrap a result. */
const WRAPPING = /^(Ok|Some|of|asList|resolve|int|string)$/;

/** What code does about a comparison. */
export interface Decision {
  /** The whole condition that the comparison is part of. */
  condition: SyntaxNode;
  /** The first statement or the value when the subject matches, and when it does not. */
  onMatch: SyntaxNode | undefined;
  otherwise: SyntaxNode | undefined;
}

export function findDecision({ node, outcome, isNegated = false }: Comparison): Decision {
  let [condition, isInverted] = [node, isNegated];
  if (outcome) return { condition, onMatch: statementsOf(outcome)[0], otherwise: undefined };
  for (let outer = node.parent; outer; outer = outer.parent) {
    const { operator = "", right } = asBinary(outer) ?? {};
    if (asUnary(outer)?.operator === "!") isInverted = !isInverted;
    // As in `strcmp(a, "b") == 0` and `indexOf(a) == -1`.
    else if (/^([=!]=|>=?|<)$/.test(operator))
      isInverted = isInverted !== (/^(==|<)$/.test(operator) && /^(0|-1|false)$/.test(right?.text ?? ""));
    else if (!/^(&&|\|\|)$/.test(operator) && (unwrap(outer) === outer || outer.type === "expression_statement")) break;
    condition = outer;
  }
  const branch = asBranch(condition.parent);
  if (!condition.parent || branch?.condition !== unwrap(condition))
    return { condition, onMatch: undefined, otherwise: undefined };
  const ways = [branch.whenTrue, branch.whenFalse ?? statementAfter(condition.parent)];
  const [onMatch, otherwise] = (isInverted ? ways.reverse() : ways).map((way) => statementsOf(way)[0]);
  return { condition, onMatch, otherwise };
}

/** What runs next when no branch of an `if`, or of the chain that it ends, is taken. */
function statementAfter(node: SyntaxNode): SyntaxNode | undefined {
  const siblings = parts(node.parent);
  const isInChain = node.parent && /^(if_\w+|else_clause|expression_statement)$/.test(node.parent.type);
  return siblings[siblings.indexOf(node) + 1] ?? (node.parent && isInChain ? statementAfter(node.parent) : undefined);
}

/** The literals of a statement that returns or assigns nothing else. */
export function findAnswer(statement: SyntaxNode | undefined, constants: Constants): Literal[] {
  if (!statement) return [];
  const inner = unwrap(statement);
  const value = isReturn(inner) ? parts(inner)[0] : (asAssignment(inner)?.value ?? inner);
  return (value && literalsIn(value, constants)) ?? [];
}

function literalsIn(node: SyntaxNode, constants: Constants): Literal[] | undefined {
  const [literal, inner] = [constants.literal(node), unwrap(node)];
  if (literal) return [literal];
  const call = asCall(inner);
  const members =
    call && WRAPPING.test(call.name) ? call.args : inner.type === "expression_list" ? parts(inner) : asList(inner);
  const found = members?.map((member) => literalsIn(asEntry(member)?.value ?? member, constants));
  return found?.every((each) => each !== undefined) ? found.flat() : undefined;
}

/** Whether code throws or makes an error. */
export function isFailure(code: SyntaxNode | undefined): boolean {
  return descendants(code).some((node) => {
    const call = asCall(node);
    return isThrow(node) || (call && [call.name, call.receiver?.text ?? ""].some((name) => FAILURE.test(name)));
  });
}
