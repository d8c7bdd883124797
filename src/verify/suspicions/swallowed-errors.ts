import { oneLine } from "../../core/text.ts";
import {
  asAssignment,
  asBinary,
  asBranch,
  asCall,
  asCatch,
  asFunction,
  descendants,
  isReturn,
  parts,
  type SyntaxNode,
} from "../syntax/index.ts";
import { listAssertions } from "./assertions.ts";
import type { Edit } from "./edits.ts";
import { isFailure } from "./outcomes.ts";
import type { Suspicion } from "./suspicion.ts";
import type { ChangedTest } from "./test-code.ts";

/** Calls that drop an error by themselves. */
const DROPS_ERROR = /^(suppress|unwrap_or(_default|_else)?|ok|catch_unwind|allSettled)$/;
/** Calls by which a handler hands the error on. */
const PASSES_ON = /^(next|done|cb|callback|emit|destroy|abort|exit|Exit|resume_unwind|on_?[eE]rror|handle\w*)$/;

/** Finds errors that the fix starts to swallow, when its tests would pass whatever came back instead. */
export function findSwallowedErrors(edits: readonly Edit[], tests: readonly ChangedTest[]): Suspicion[] {
  const [test] = tests;
  if (!test || tests.flatMap(listAssertions).some(({ claim }) => claim !== "survival")) return [];
  const place = `${test.file.path}:${test.node.line}`;
  return edits.flatMap(({ path, nodes, old, added }) => {
    const [before, after] = [old.nodes.filter(swallowsError), nodes.filter(swallowsError)];
    // A handler that was only moved or reworded has swallowed as much before.
    const countLike = (node: SyntaxNode, all: SyntaxNode[]): number =>
      all.filter((each) => headOf(each) === headOf(node)).length;
    return after
      .filter((node) => countLike(node, after) > countLike(node, before))
      .filter((node) => descendants(node).some(({ line }) => added.has(line)))
      .map((node): Suspicion => {
        const what = `swallows an error in \`${oneLine(node.text, 60)}\`, and the test at ${place} does not check what comes back instead`;
        return { code: "swallowed_error", path, line: node.line, what };
      });
  });
}

/** Such as `except KeyError` or `unwrap_or`. */
function headOf(node: SyntaxNode): string | undefined {
  return asCall(node)?.name ?? node.text.split(/[{:]/, 1)[0];
}

function swallowsError(node: SyntaxNode): boolean {
  const { name = "", receiver, args = [] } = asCall(node) ?? {};
  if (DROPS_ERROR.test(name))
    return !args.some(isFailure) && (name !== "ok" || (args.length === 0 && receiver !== undefined));
  if (node.type === "finally_clause") return descendants(node).some(isReturn);
  const handler = findHandler(node);
  if (handler) return !isFailure(handler) && !descendants(handler).some(handsErrorOn);
  // `value, _ := parse(text)` in Go, and `let _ = save()` in Rust.
  const { target, value } = asAssignment(node) ?? {};
  return asCall(value) !== undefined && (parts(target).at(-1) ?? target)?.text === "_" && node.type !== "assignment";
}

/** The code that runs in place of an error, if the node is where one is caught. */
function findHandler(node: SyntaxNode): SyntaxNode | undefined {
  const [call, branch] = [asCall(node), asBranch(node)];
  if (call?.name === "catch" || call?.name === "exceptionally") return call.args[0];
  if (call?.name === "then") return call.args[1];
  if (node.type === "defer_statement" && descendants(node).some((each) => asCall(each)?.name === "recover"))
    return node;
  if (node.type === "match_arm" && node.text.startsWith("Err(")) return parts(node).at(-1);
  const check = asBinary(branch?.condition);
  if (check?.left.text === "err" && check.operator === "!=") return branch?.whenTrue;
  return asCatch(node)?.body;
}

function handsErrorOn(node: SyntaxNode): boolean {
  const given = isReturn(node)
    ? descendants(node, (each) => asFunction(each) !== undefined)
    : [asAssignment(node)?.target];
  return PASSES_ON.test(asCall(node)?.name ?? "") || given.some((each) => each?.text === "err");
}
