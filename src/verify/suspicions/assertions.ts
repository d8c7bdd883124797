import {
  ancestors,
  asAssignment,
  asBranch,
  asCall,
  asFunction,
  asMember,
  child,
  descendants,
  isName,
  isThrow,
  type SyntaxNode,
  steppedVariable,
} from "../syntax/index.ts";
import type { ChangedTest } from "./test-code.ts";
import { listTokens, printTokens } from "./tokens.ts";

/** The start of a call that asserts, by the names that libraries and projects' own helpers use. */
const ASSERTS =
  /(^|\.|::)_?((debug_|TEST_)?assert|expect|should|must|verify|check|ensure|compare|require\.|REQUIRE|raises|warns|fail|test[A-Z_])|^(t|tap|test)\.(?!mock|test|plan|end|after|before|teardown|log|diagnostic|Run|Log|Helper|Parallel|Cleanup|Setenv|TempDir|Skip)|^(not|deep|strict|deepStrict)?(equals?|eq|is|ok|same|throws|rejects|match|snapshot|doesNot\w+)$/i;
const FAILS_TEST = /^(Error|Fatal|Fail)(f|Now)?$|^fail$/;

/** These match an assertion as `printTokens` prints it. */
const EXPECTS_NO_ERROR =
  /does_?Not_?(Throw|Reject|Raise)|\bnot\.(to\.)?(to)?(throw|reject)|not_?(throws?|panics|raises)|no_?(throw|error|exception)|ifError|\bis_ok\(\)|^(\w+ )?(err|r|e|recover\(\))!=nil$|Nil\(t,err\)|\.pass\(|\((true|1)(,"[^"]*")?\);?$|^assert True$|\bfail\(/i;
const EXPECTS_ANY_VALUE =
  /toBeDefined|not\.toBe(Undefined|Null)|Not_?(Null|None|Nil)|is not None|!==?(undefined|null)\b|not(Strict)?Equal\(.*,(undefined|null)\)|\btypeof |isinstance\(|expect\.any(thing)?\([^()]*\)\);?$/i;
const EXPECTS_CALL =
  /toHaveBeen\w*Called|toBeCalled|call_?count|\.called|\bassert_(called|any_call|awaited|has_calls)|\.(mock_)?calls\b|\.call_args|^verify\(|Assert(Called|NumberOfCalls|Expectations)|^EXPECT_CALL/i;

/** What an assertion pins down. `survival` is that nothing was thrown, or that any value at all came back. */
type Claim = "result" | "survival" | "call";

export interface Assertion {
  node: SyntaxNode;
  claim: Claim;
}

export function isAssertion(node: SyntaxNode): boolean {
  if (node.type === "assert_statement" || asMember(node)?.name === "should") return true;
  const call = asCall(node);
  return (
    call !== undefined && (ASSERTS.test(call.name) || ASSERTS.test(`${call.receiver?.text.slice(0, 40)}.${call.name}`))
  );
}

/** The assertions that the patch adds to a test, or else all of the test's. Those of its helpers in the file count. */
export function listAssertions(test: ChangedTest): Assertion[] {
  const { nodes, added } = test.file;
  const own = findAssertions(test.node);
  const called = new Set(descendants(test.node).flatMap((node) => asCall(node)?.name || []));
  const helpers = nodes.filter((node) => node !== test.node && called.has(asFunction(node)?.name ?? ""));
  const fresh = own.filter((node) => descendants(node).some(({ line }) => added.has(line)));
  const counters = listCounters(test.node);
  return [...(fresh.length > 0 ? fresh : own), ...helpers.flatMap(findAssertions)].map((node) => ({
    node,
    claim: claimOf(node, counters),
  }));
}

function findAssertions(test: SyntaxNode): SyntaxNode[] {
  const inside = descendants(test).filter((node) => node !== test);
  const found = inside.flatMap((node) => {
    const call = asCall(node);
    // In `if got != want { t.Error(…) }`, the condition says what is expected.
    if (isThrow(node) || FAILS_TEST.test(call?.name ?? "")) {
      const condition = asBranch(ancestors(node).find(asBranch))?.condition;
      // A failure after a call in a `try` block says that the call must throw.
      const block = ancestors(node).find(({ type }) => /^(try_statement|(catch|except)_clause)$/.test(type));
      return condition ?? (block?.type === "try_statement" ? block : call && block ? [] : call ? node : []);
    }
    const passesTest = call?.name !== "Run" && call?.args[0]?.text === "t";
    const expectsThrow = /^(annotation|decorator)$/.test(node.type) && /expected|raises/.test(node.text);
    return isAssertion(node) || passesTest || expectsThrow ? wholeChain(node) : [];
  });
  return [...new Set(found)];
}

/** `expect(a).not.toBe(b)`, from `expect(a)`. */
function wholeChain(node: SyntaxNode): SyntaxNode {
  const { parent } = node;
  const continues = asMember(parent)?.object === node || child(parent, "function", "object") === node;
  return parent && continues ? wholeChain(parent) : node;
}

function claimOf(node: SyntaxNode, counters: ReadonlySet<string>): Claim {
  if (node.type === "try_statement") return "result";
  const text = printTokens(listTokens(node));
  if (EXPECTS_CALL.test(text) || descendants(node).some((each) => isName(each) && counters.has(each.text)))
    return "call";
  return EXPECTS_NO_ERROR.test(text) || EXPECTS_ANY_VALUE.test(text) ? "survival" : "result";
}

/** The variables by which a hand-made spy records that it ran, as in `() => { calls++ }`. */
function listCounters(test: SyntaxNode): Set<string> {
  const spies = descendants(test).filter((node) => asFunction(node) && ancestors(node).some(asFunction));
  const recorded = spies.flatMap((spy) =>
    descendants(spy).flatMap((node) => {
      const [assignment, call] = [asAssignment(node), asCall(node)];
      if (/^(push|append)$/.test(call?.name ?? "")) return call?.receiver ?? [];
      return (/^(true|1)$/i.test(assignment?.value?.text ?? "") ? assignment?.target : steppedVariable(node)) ?? [];
    }),
  );
  return new Set(recorded.map(({ text }) => text));
}
