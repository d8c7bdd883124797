import {
  type BinaryOperationNode,
  OperatorNode,
  PostgresQueryCompiler,
  PrimitiveValueListNode,
  ValueListNode,
  ValueNode,
} from "kysely";

/** Rewords the comparisons that SQLite takes and PostgreSQL does not: `in ()`, and `is true` of a 0 or 1. */
export class QueryCompiler extends PostgresQueryCompiler {
  protected override visitBinaryOperation(node: BinaryOperationNode): void {
    const { leftOperand, rightOperand: right } = node;
    const operator = OperatorNode.is(node.operator) ? node.operator.operator : undefined;
    if ((PrimitiveValueListNode.is(right) || ValueListNode.is(right)) && right.values.length === 0) {
      this.append(operator === "in" ? "false" : "true");
    } else if (
      (operator === "is" || operator === "is not") &&
      ValueNode.is(right) &&
      typeof right.value === "boolean"
    ) {
      this.visitNode(leftOperand);
      this.append(` ${operator === "is" ? "=" : "is distinct from"} ${Number(right.value)}`);
    } else super.visitBinaryOperation(node);
  }
}
