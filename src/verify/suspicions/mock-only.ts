import {
  asAssignment,
  asCall,
  asFunction,
  asLiteral,
  asMember,
  descendants,
  isName,
  type SyntaxNode,
} from "../syntax/index.ts";
import { listAssertions } from "./assertions.ts";
import type { Edit } from "./edits.ts";
import type { Suspicion } from "./suspicion.ts";
import type { ChangedTest } from "./test-code.ts";

/** Calls that put a spy in place of a function that they name in a string. */
const REPLACES = /^(spyOn|spy|stub|method|replace|patch|object|setattr)$/;
const MAKES_SPY = /^(fn|spy|stub|fake|(Magic|Async)?Mock)$/;
/** Calling these is how a program acts on the world, so the call is the result. */
const OUTSIDE_WORLD =
  /\b(console|process|std(out|err)|window|document|global(This)?|sys|os|fs|builtins|warnings|log(ger|ging)?|time|subprocess|child_?process)\b/i;
const EXPECTS_NO_CALL = /\bnot\b|not_called|never|\(0\)|[=,] ?0\b|false/i;

/**
 * Finds a call that the fix adds, when its tests only see that call reach a spy which they put inside the product. A
 * callback that a test passes in is left alone, since calling it is what the caller asked for.
 */
export function findMockOnlyTests(edits: readonly Edit[], tests: readonly ChangedTest[]): Suspicion[] {
  const assertions = tests.flatMap(listAssertions).filter(({ claim }) => claim !== "survival");
  if (
    assertions.some(({ claim }) => claim === "result") ||
    assertions.every(({ node }) => EXPECTS_NO_CALL.test(node.text))
  )
    return [];
  return tests.flatMap((test) =>
    listReplacedFunctions(test).flatMap((name) =>
      edits.flatMap(({ path, nodes, old, added }): Suspicion[] => {
        const isUse = (node: SyntaxNode): boolean => isName(node) && node.text === name;
        const uses = nodes.filter(isUse);
        const use = uses.find(({ line }) => added.has(line));
        if (!use || uses.length <= old.nodes.filter(isUse).length) return [];
        const what = `calls \`${name}\`, and the test at ${test.file.path}:${test.node.line} only sees that call reach a mock, and checks no result`;
        return [{ code: "only_mock_checked", path, line: use.line, what }];
      }),
    ),
  );
}

/** The names of the functions that a test, or the set-up around it, replaces by spies. */
function listReplacedFunctions({ file, node: test }: ChangedTest): string[] {
  const nodes = new Set([...descendants(test), ...file.nodes.filter(({ line }) => file.added.has(line))]);
  return [...nodes].flatMap((node) => {
    const [call, assignment] = [asCall(node), asAssignment(node)];
    if (call && REPLACES.test(call.name)) {
      const named = call.args.slice(0, 2).find((arg) => asLiteral(arg)?.kind === "string");
      const isOutside = OUTSIDE_WORLD.test(call.args[0]?.text ?? "");
      return (!isOutside && asLiteral(named)?.text.split(".").at(-1)) || [];
    }
    // `verify(spy).method()`, where Mockito's `spy` wraps a real object.
    const verified = asCall(call?.receiver);
    const spied = verified?.name === "verify" && verified.args[0];
    if (call && spied && asCall(file.constants.resolve(spied))?.name === "spy") return call.name;

    const { target, value } = assignment ?? {};
    if (!target || !(asFunction(value) || MAKES_SPY.test(asCall(value)?.name ?? "")) || OUTSIDE_WORLD.test(target.text))
      return [];
    // Go replaces a function by assigning to a variable of the package.
    return asMember(target)?.name ?? (node.type === "assignment_statement" ? target.text : []);
  });
}
