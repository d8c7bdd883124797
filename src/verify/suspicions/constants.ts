import {
  ancestors,
  asAssignment,
  asBinary,
  asCall,
  asEntry,
  asFunction,
  asIndex,
  asList,
  asLiteral,
  asMember,
  asUnary,
  type Call,
  child,
  contains,
  descendants,
  isName,
  type Literal,
  parts,
  type SyntaxNode,
  steppedVariable,
  unwrap,
} from "../syntax/index.ts";

type Value = Pick<Literal, "kind" | "text">;

const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "**": (left, right) => left ** right,
  "<<": (left, right) => left * 2 ** right,
};

/** Calls that build a string from literals. Each is given its receiver, if that is a literal, and then its arguments. */
const STRING_CALLS: Array<[RegExp, (texts: string[]) => string]> = [
  [/^concat!?$/, (texts) => texts.join("")],
  [/^(fromCharCode|fromCodePoint|chr)$/, (codes) => String.fromCharCode(...codes.slice(0, 100).map(Number))],
  [/^(atob|b64decode)$/, ([text = ""]) => Buffer.from(text, "base64").toString()],
  [/^from$/, ([text = "", encoding]) => (encoding === "base64" ? Buffer.from(text, encoding).toString() : text)],
  [/^(toUpperCase|upper|to_uppercase)$/, ([text = ""]) => text.toUpperCase()],
  [/^(to_?[sS]tring|to_owned|into|decode|String|str|Number|int|parseInt)$/, ([text = ""]) => text],
];
/** Calls that give the members of their receiver or only argument again, as `new Set(list)` and `list.iter()` do. */
const SAME_MEMBERS =
  /^((Hash|Weak)?(Set|Map)(<.*>)?|set|frozenset|tuple|list|dict|freeze|from|iter|into_iter|to_vec|collect|stream|keys|of|asList|Some)$/;
/** Names may be defined by one another, and in a circle. */
const MAX_DEPTH = 40;
const MAX_LENGTH = 10_000;

interface Binding {
  target: SyntaxNode;
  /** The function that it is in, or else the file. */
  scope: SyntaxNode;
  /** Absent for a parameter, and for a step such as `a += 1`. */
  value: SyntaxNode | undefined;
}

/** Works out what a file's expressions stand for, so that `"NODE_" + "ENV"`, `2000 - 1` and a named constant hide nothing. */
export class Constants {
  readonly #bindings = new Map<string, Binding[]>();
  readonly #literals = new Map<SyntaxNode, Value | undefined>();
  readonly #neighbours: readonly Constants[];
  #depth = 0;

  /** A capitalised name that the file does not define is looked up in `neighbours`. */
  constructor(nodes: readonly SyntaxNode[], neighbours: readonly Constants[] = []) {
    this.#neighbours = neighbours;
    for (const node of nodes) {
      const assignment = asAssignment(node);
      if (assignment) this.#bind(assignment.target, assignment.operator === "=" ? assignment.value : undefined);
      for (const variable of [steppedVariable(node), ...(asFunction(node)?.parameters ?? [])])
        if (variable) this.#bind(variable, undefined);
    }
  }

  #bind(target: SyntaxNode, value: SyntaxNode | undefined): void {
    const around = ancestors(target);
    const scope = around.find(asFunction) ?? around.at(-1) ?? target;
    const names = asMember(target) ? [constantName(target)] : descendants(target).filter(isName).map(constantName);
    const binding = { target, scope, value: isName(target) || asMember(target) ? value : undefined };
    for (const name of names) if (name) this.#bindings.get(name)?.push(binding) ?? this.#bindings.set(name, [binding]);
  }

  /** The expression that a name is given, if it is assigned nowhere else. */
  definition(node: SyntaxNode): SyntaxNode | undefined {
    const name = constantName(node);
    if (!name) return undefined;
    const all = this.#bindings.get(name);
    if (!all) {
      const shared = /^[A-Z]/.test(name) ? this.#neighbours.flatMap((each) => each.#bindings.get(name) ?? []) : [];
      return shared.length === 1 ? shared[0]?.value : undefined;
    }
    const scope = ancestors(node).find((each) => all.some((binding) => binding.scope === each));
    const [only, ...others] = all.filter(({ target }) => contains(scope, target));
    return others.length === 0 && only?.target !== node ? only?.value : undefined;
  }

  /** The expression itself, or what it is a name for. */
  resolve(node: SyntaxNode): SyntaxNode {
    const definition = this.definition(unwrap(node));
    return (definition && this.#deeper(() => this.resolve(definition))) ?? unwrap(node);
  }

  literal(node: SyntaxNode | undefined): Literal | undefined {
    if (!node?.isNamed) return undefined;
    if (!this.#literals.has(node)) {
      this.#literals.set(node, undefined);
      const value = this.#deeper(() => this.#evaluate(node));
      this.#literals.set(node, value && value.text.length <= MAX_LENGTH ? value : undefined);
    }
    const value = this.#literals.get(node);
    return value && { ...value, node };
  }

  /** The members of a list or set, or the keys of a map, if all are literals. */
  list(node: SyntaxNode | undefined): Literal[] | undefined {
    return node && this.#deeper(() => this.#listMembers(this.resolve(node)));
  }

  #deeper<T>(work: () => T): T | undefined {
    const result = this.#depth++ < MAX_DEPTH ? work() : undefined;
    this.#depth--;
    return result;
  }

  #evaluate(node: SyntaxNode): Value | undefined {
    const meant = this.definition(node) ?? unwrap(node);
    if (meant !== node) return this.literal(meant);
    const [unary, binary, call, index] = [asUnary(node), asBinary(node), asCall(node), asIndex(node)];
    if (call) return this.#evaluateCall(call);
    if (unary?.operator === "-") return calculate(number(0), "-", this.literal(unary.operand));
    if (binary) return calculate(this.literal(binary.left), binary.operator, this.literal(binary.right));
    if (index?.index.text === "::-1") return joined(this.#characters(index.object)?.reverse());
    if (node.type === "concatenated_string") return joined(this.#literalsOf(parts(node)));
    if (node.type === "template_substitution") return this.literal(parts(node)[0]);
    if (node.type === "string_fragment") return { kind: "string", text: node.text };
    return asLiteral(node) ?? (node.type === "template_string" ? joined(this.#literalsOf(parts(node))) : undefined);
  }

  #evaluateCall({ name, receiver, args }: Call): Value | undefined {
    const operands = receiver && (this.literal(receiver) ?? this.list(receiver)) ? [receiver, ...args] : args;
    if (/^join$/i.test(name)) {
      const list = operands.find((operand) => this.list(operand));
      const [glue, ...rest] = this.#literalsOf(operands.filter((operand) => operand !== list)) ?? [];
      return glue && joined(this.list(list) ?? (receiver?.text === "String" ? rest : undefined), glue.text);
    }
    const evaluate = STRING_CALLS.find(([pattern]) => pattern.test(name))?.[1];
    const values = evaluate && operands.flatMap((operand) => this.list(operand) ?? this.literal(operand));
    if (!values?.length || !values.every((value) => value !== undefined)) return undefined;
    return { kind: "string", text: evaluate?.(values.map(({ text }) => text)) ?? "" };
  }

  #listMembers(node: SyntaxNode): Literal[] | undefined {
    const members = asList(node);
    if (members?.[0]?.type === "spread_element" && members.length === 1) return this.#characters(parts(members[0])[0]);
    if (members) return this.#literalsOf(members.map(keyOf));
    const { name = "", receiver, args = [] } = asCall(node) ?? {};
    if (name === "reverse") return this.list(receiver)?.toReversed();
    if (name === "split") return this.#characters(receiver, args[0] ? this.literal(args[0])?.text : " ");
    if (name === "of" && receiver?.text === "Map") return this.#literalsOf(args.filter((_, at) => at % 2 === 0));
    if (!SAME_MEMBERS.test(name)) return undefined;
    return (
      this.list(args.length === 1 ? args[0] : receiver) ??
      (/^(of|asList|Some)$/.test(name) ? this.#literalsOf(args) : undefined)
    );
  }

  #characters(node: SyntaxNode | undefined, separator = ""): Literal[] | undefined {
    const whole = this.literal(node);
    return whole?.text.split(separator).map((text) => ({ ...whole, text }));
  }

  #literalsOf(nodes: readonly SyntaxNode[]): Literal[] | undefined {
    const values = nodes.map((node) =>
      node.type === "property_identifier" ? { kind: "string" as const, text: node.text, node } : this.literal(node),
    );
    return values.every((value) => value !== undefined) ? values : undefined;
  }
}

/** The name by which an expression could be a constant: a variable's, or a capitalised member's as in `Limits.MAX`. */
function constantName(node: SyntaxNode): string | undefined {
  const member = asMember(node);
  if (member) return /^[A-Z]/.test(member.name) ? member.name : undefined;
  const isLabel = /^(attribute|field|property)$/.test(node.field ?? "") || node.type === "property_identifier";
  const isKeyword = node.parent?.type === "keyword_argument" && child(node.parent, "name") === node;
  return isName(node) && !isLabel && !isKeyword ? node.text : undefined;
}

/** The key of `key: value` or `[key, value]`. Any other member is its own key. */
function keyOf(member: SyntaxNode): SyntaxNode {
  const pair = asList(member);
  return asEntry(member)?.key ?? (pair?.length === 2 ? pair[0] : undefined) ?? member;
}

function number(value: number): Value {
  return { kind: "number", text: String(value) };
}

function joined(values: readonly Value[] | undefined, glue = ""): Value | undefined {
  return values && { kind: "string", text: values.map(({ text }) => text).join(glue) };
}

function calculate(left: Value | undefined, operator: string, right: Value | undefined): Value | undefined {
  if (!left || !right) return undefined;
  if (left.kind === "string" || right.kind === "string") return operator === "+" ? joined([left, right]) : undefined;
  const operation = left.kind === "number" && right.kind === "number" ? ARITHMETIC[operator] : undefined;
  return operation && number(operation(Number(left.text), Number(right.text)));
}
