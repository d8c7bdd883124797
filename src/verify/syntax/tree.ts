/** A node of a syntax tree, as plain data. Comments are left out. */
export interface SyntaxNode {
  /** The grammar's name for it, such as `call_expression`. A keyword or a symbol is named by its own text. */
  type: string;
  /** Its role in its parent, such as `condition`, if the grammar names one. */
  field: string | undefined;
  /** False for keywords and symbols. */
  isNamed: boolean;
  /** `source.slice(start, end)`. */
  text: string;
  start: number;
  end: number;
  /** Its first and last line, counted from 1. */
  line: number;
  endLine: number;
  parent: SyntaxNode | undefined;
  children: SyntaxNode[];
}

/** The first child that has one of these roles. */
export function child(node: SyntaxNode | undefined, ...fields: string[]): SyntaxNode | undefined {
  return node?.children.find(({ field }) => field !== undefined && fields.includes(field));
}

/** The children, less keywords and symbols. */
export function parts(node: SyntaxNode | undefined): SyntaxNode[] {
  return node?.children.filter(({ isNamed }) => isNamed) ?? [];
}

/** The node and all that is inside it, in the order of the source. It leaves out the inside of nodes that `skips` names. */
export function descendants(node: SyntaxNode | undefined, skips?: (node: SyntaxNode) => boolean): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  const visit = (each: SyntaxNode): void => {
    found.push(each);
    if (each === node || !skips?.(each)) each.children.forEach(visit);
  };
  if (node) visit(node);
  return found;
}

/** The nodes around this one, innermost first. */
export function ancestors(node: SyntaxNode): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  for (let each = node.parent; each; each = each.parent) found.push(each);
  return found;
}

export function contains(outer: SyntaxNode | undefined, inner: SyntaxNode): boolean {
  return outer !== undefined && outer.start <= inner.start && inner.end <= outer.end;
}
