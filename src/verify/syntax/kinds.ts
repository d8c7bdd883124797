// Each grammar has its own names for the same constructs. These functions read them all in one way.
import { child, descendants, parts, type SyntaxNode } from "./tree.ts";

const WRAPPER =
  /^(parenthesized_expression|condition_clause|expression_(statement|list)|literal_element|case_pattern|(as|satisfies|non_null|cast|type_cast|reference|await|try)_expression|await)$/;
const NAME = /^((\w+_)?identifier|self|this)$/;
const MEMBER =
  /^(member_expression|attribute|selector_expression|field_expression|field_access|(scoped|qualified)_identifier)$/;
const CALL = /^(call|call_expression|new_expression|method_invocation|object_creation_expression|macro_invocation)$/;
const INDEX = /^(subscript|subscript_expression|index_expression|array_access)$/;
const BINARY = /^(binary_expression|(binary|boolean|comparison)_operator)$/;
const LIST =
  /^(array|list|tuple|set|(array|tuple)_(expression|initializer)|initializer_list|literal_value|(list|tuple|slice)_pattern|object|dictionary)$/;
const BRANCH = /^(if_statement|if_expression|elif_clause|ternary_expression|conditional_expression)$/;
const CASE =
  /^(switch_case|case_clause|expression_case|match_arm|switch_block_statement_group|switch_rule|case_statement)$/;
const BLOCK = /^(block|statement_block|statement_list|compound_statement|else_clause)$/;
const FUNCTION =
  /^((generator_)?function(_declaration|_expression|_definition|_item)?|(method|constructor)_(definition|declaration)|arrow_function|lambda(_expression)?|func_literal|closure_expression)$/;
const ASSIGNMENT =
  /^(variable_declarator|(augmented_)?assignment(_expression|_statement)?|compound_assignment_expr|short_var_declaration|(const|var)_spec|let_declaration|(const|static)_item|init_declarator|(public_)?field_definition|named_expression)$/;
const OPERATORS: Record<string, string> = { "===": "==", "!==": "!=", is: "==", "is not": "!=", and: "&&", or: "||" };

/** The expression inside any brackets, casts, `await`, `&` or statement around it. */
export function unwrap(node: SyntaxNode): SyntaxNode {
  if (!WRAPPER.test(node.type) || (node.type === "expression_list" && parts(node).length > 1)) return node;
  const inner = child(node, "value") ?? parts(node)[0];
  return inner ? unwrap(inner) : node;
}

export function isName(node: SyntaxNode | undefined): boolean {
  return node !== undefined && NAME.test(node.type) && node.children.length === 0;
}

/** `object.name`, `object->name` or `object::name`. */
export function asMember(node: SyntaxNode | undefined): { object: SyntaxNode; name: string } | undefined {
  if (!node || !MEMBER.test(node.type) || node.parent?.type.endsWith("attribute_item")) return undefined;
  const [object, name] = [parts(node)[0], parts(node).at(-1)];
  return object && name && object !== name ? { object, name: name.text } : undefined;
}

export interface Call {
  /** The last name before the arguments: `c` in `a.b.c(d)`. A macro's ends in `!`. */
  name: string;
  /** `a.b` in `a.b.c(d)`. */
  receiver: SyntaxNode | undefined;
  args: SyntaxNode[];
}

/** A call of a function, method, constructor or macro. */
export function asCall(node: SyntaxNode | undefined): Call | undefined {
  if (!node || !CALL.test(node.type)) return undefined;
  const written = child(node, "function", "constructor", "name", "type", "macro");
  const callee = written?.type === "generic_function" ? child(written, "function") : written;
  const member = asMember(callee);
  const name = (member?.name ?? callee?.text ?? "") + (node.type === "macro_invocation" ? "!" : "");
  const list = child(node, "arguments");
  const args = list?.type.startsWith("argument") ? parts(list) : list ? [list] : [];
  return { name, receiver: member?.object ?? child(node, "object"), args };
}

/** `object[index]`. */
export function asIndex(node: SyntaxNode | undefined): { object: SyntaxNode; index: SyntaxNode } | undefined {
  if (!node || !INDEX.test(node.type)) return undefined;
  const [object, last] = [parts(node)[0], parts(node).at(-1)];
  const index = last?.type === "subscript_argument_list" ? parts(last)[0] : last;
  return object && index ? { object, index } : undefined;
}

export interface Binary {
  left: SyntaxNode;
  /** In one spelling: `==` also stands for `===` and `is`, `&&` for `and`, and so on. */
  operator: string;
  operatorNode: SyntaxNode;
  right: SyntaxNode;
}

/** Arithmetic, logic or a comparison. Of Python's `a < b < c`, it gives `a < b`. */
export function asBinary(node: SyntaxNode | undefined): Binary | undefined {
  if (!node || !BINARY.test(node.type)) return undefined;
  const [[left, right], operatorNode] = [parts(node), child(node, "operator", "operators")];
  if (!left || !right || !operatorNode) return undefined;
  return { left, operator: OPERATORS[operatorNode.type] ?? operatorNode.type, operatorNode, right };
}

/** `!a`, `not a` (whose operator is given as `!`), `-a`, `typeof a` and the like. */
export function asUnary(node: SyntaxNode | undefined): { operator: string; operand: SyntaxNode } | undefined {
  if (!node || !/^(unary_expression|(unary|not)_operator)$/.test(node.type)) return undefined;
  const [sign, operand] = node.children;
  return sign && operand ? { operator: sign.text === "not" ? "!" : sign.text, operand } : undefined;
}

/** The members of an array, tuple, set or map that is written out. Those of a map are entries. */
export function asList(node: SyntaxNode | undefined): SyntaxNode[] | undefined {
  if (node?.type === "composite_literal" || node?.type === "array_creation_expression")
    return asList(child(node, "body", "value"));
  return node && LIST.test(node.type) ? parts(node) : undefined;
}

/** `key: value` in a map. */
export function asEntry(node: SyntaxNode | undefined): { key: SyntaxNode; value: SyntaxNode } | undefined {
  const [key, value] = [child(node, "key"), child(node, "value")];
  return key && value && /^(pair|keyed_element)$/.test(node?.type ?? "") ? { key, value } : undefined;
}

export interface Branch {
  condition: SyntaxNode;
  whenTrue: SyntaxNode;
  whenFalse: SyntaxNode | undefined;
}

/** An `if`, an `elif` or a conditional expression. */
export function asBranch(node: SyntaxNode | undefined): Branch | undefined {
  if (!node || !BRANCH.test(node.type)) return undefined;
  // Only Python's `a if condition else b` has no field names.
  const [whenTrue, condition, whenFalse] = child(node, "condition")
    ? [child(node, "consequence"), child(node, "condition"), child(node, "alternative")]
    : parts(node);
  return condition && whenTrue ? { condition: unwrap(condition), whenTrue, whenFalse } : undefined;
}

export interface Case {
  /** What the `switch` or `match` looks at. Go's may have nothing, and then its patterns are conditions. */
  subject: SyntaxNode | undefined;
  /** The alternatives: two in `case 1, 2:` and in `1 | 2 =>`. */
  patterns: SyntaxNode[];
  body: SyntaxNode[];
}

/** One case of a `switch` or `match`. */
export function asCase(node: SyntaxNode | undefined): Case | undefined {
  if (!node || !CASE.test(node.type)) return undefined;
  const owner = node.type === "expression_case" ? node.parent : node.parent?.parent;
  const subject = child(owner, "value", "subject", "condition");
  const [label, ...body] = parts(node);
  const alternatives = (pattern: SyntaxNode): SyntaxNode[] =>
    /^(switch_label|expression_list|(match|case|or|union)_pattern)$/.test(pattern.type)
      ? parts(pattern).flatMap((part) => (part.field === "condition" ? [] : alternatives(part)))
      : [pattern];
  const isDefault = node.children[0]?.type === "default";
  return { subject: subject && unwrap(subject), patterns: label && !isDefault ? alternatives(label) : [], body };
}

/** The statements of a block. Any other node is its own only statement. */
export function statementsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  if (!node || node.type === "empty_statement") return [];
  return BLOCK.test(node.type) ? parts(node).flatMap(statementsOf) : [node];
}

export function isReturn(node: SyntaxNode): boolean {
  return /^return_(statement|expression)$/.test(node.type);
}

export function isThrow(node: SyntaxNode): boolean {
  return /^(throw|raise)_statement$/.test(node.type) || /^panic!?$/.test(asCall(node)?.name ?? "");
}

/** A `catch` or `except` clause, and the block that it guards. */
export function asCatch(node: SyntaxNode | undefined): { guarded: SyntaxNode; body: SyntaxNode } | undefined {
  if (!node || !/^(catch|except)_clause$/.test(node.type)) return undefined;
  const [guarded, body] = [child(node.parent, "body"), parts(node).at(-1)];
  return guarded && body ? { guarded, body } : undefined;
}

export interface FunctionParts {
  /** Its own name, or else that of the variable or key that it is given to. */
  name: string;
  parameters: SyntaxNode[];
  body: SyntaxNode;
}

/** A function, method or closure that has a body. */
export function asFunction(node: SyntaxNode | undefined): FunctionParts | undefined {
  const body = node?.isNamed && FUNCTION.test(node.type) && child(node, "body");
  if (!node || !body) return undefined;
  // C keeps the name and the parameters in a declarator.
  const header = descendants(child(node, "declarator")).find((each) => child(each, "parameters")) ?? node;
  const name = child(header, "name", "declarator") ?? asAssignment(node.parent)?.target ?? asEntry(node.parent)?.key;
  const list = child(header, "parameters", "parameter");
  const parameters = list && isName(list) ? [list] : parts(list);
  return { name: asMember(name)?.name ?? name?.text ?? "", parameters, body };
}

export interface Assignment {
  target: SyntaxNode;
  /** `=` also for a declaration; otherwise `+=` and the like. */
  operator: string;
  /** Absent in a declaration such as `let a;`. */
  value: SyntaxNode | undefined;
}

/** An assignment, or the declaration of a variable, a field or a constant. */
export function asAssignment(node: SyntaxNode | undefined): Assignment | undefined {
  if (!node || !ASSIGNMENT.test(node.type)) return undefined;
  let target = child(node, "name", "left", "pattern", "declarator", "property");
  while (child(target, "declarator")) target = child(target, "declarator");
  const value = child(node, "value", "right");
  const operator = child(node, "operator")?.text ?? "=";
  return target && { target: unwrap(target), operator, value: value && unwrap(value) };
}

/** The variable of `a++`, `--a` and the like. */
export function steppedVariable(node: SyntaxNode): SyntaxNode | undefined {
  return /^(update_expression|(inc|dec)_statement)$/.test(node.type) ? parts(node)[0] : undefined;
}

/** What a function gives back: the value of each `return`, and a body or a last statement that is only an expression. */
export function resultsOf(body: SyntaxNode): SyntaxNode[] {
  const returned = descendants(body, (node) => asFunction(node) !== undefined).filter(isReturn);
  const last = statementsOf(body).at(-1);
  const isValue = last && !isReturn(last) && !/_(statement|declaration|definition|item)$/.test(last.type);
  return [...returned.flatMap((node) => parts(node).slice(0, 1)), ...(isValue ? [last] : [])].map(unwrap);
}
