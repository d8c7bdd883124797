/** What a line can be: a conflict marker, a Markdown code fence, or a test that is declared, focused or skipped. */
export type Sign = "conflictStart" | "conflictEnd" | "fence" | "test" | "focus" | "skip";

const NO_BEHAVIOUR =
  /^(?:\/\/|\/\*|\*(?:$|[ /])|#(?:$|[ #])|-- |[\s()[\]{};,]*$|end$|import |from \S+ import |use [\w:]+.*;$)/;
const TEST =
  /^(?:[xf]?(?:it|test|specify)(?:\.\w+)*(?:\(\s*| )["'`]|(?:it|test)\.each\b|(?:async )?def test|func (?:Test|test)|(?:public )?function test|#\[(?:\w+::)?(?:rs)?test\b|@(?:Parameterized)?Test\b|\[(?:Fact|Theory|Test|TestMethod)\b|TEST(?:_[FP]|_CASE)?\(|@test )/;
const FOCUS =
  /^(?:(?:it|test|describe|context|suite)(?:\.\w+)?\.only[.(]|(?:fit|fdescribe|fcontext|FIt|FDescribe)[( ]["'`])/;
const SKIP =
  /^(?:(?:it|test|describe|context|suite)\.skip(?:\(\s*["'`]|\.each)|x(?:it|test|describe|context)[( ]["'`]|@(?:pytest\.mark|unittest)\.skip(?:\(|$)|#\[ignore\b|@(?:Disabled|Ignore)(?:\(|$)|\[Ignore\b|\[(?:Fact|Theory)\(Skip\b|TEST(?:_F)?\(\w+, DISABLED_)/;
/** Only at one tab's depth. Any deeper, a Go test skips on a condition, which is no mistake. */
const GO_SKIP = /^\tt\.Skip(?:f|Now)?\(/;
const INLINE_TEST =
  /^(?:#\[(?:cfg\(test\)|(?:\w+::)?(?:rs)?test\b)|\/\/[/!] assert|>>> \w|iex> |test "[^"]*" \{|unittest\s*\{|if \(import\.meta\.vitest)/;
const INLINE_TEST_BLOCK =
  /^(?:(?:pub(?:\(\w+\))? )?mod \w*tests?\b|(?:async )?fn test_|test "|if \(import\.meta\.vitest)/;

export function hasBehaviour(text: string): boolean {
  return !NO_BEHAVIOUR.test(text);
}

export function startsInlineTest(text: string): boolean {
  return INLINE_TEST.test(text);
}

/** Whether a hunk lies among a source file's own tests, by the heading that git gives it. */
export function isInlineTestBlock(heading: string): boolean {
  return INLINE_TEST_BLOCK.test(heading);
}

export function findMarker(line: string): Sign | undefined {
  if (line.startsWith("<<<<<<< ")) return "conflictStart";
  if (line.startsWith(">>>>>>> ")) return "conflictEnd";
  return line.startsWith("```") ? "fence" : undefined;
}

export function findTestSigns(line: string, text: string): Sign[] {
  const signs: Sign[] = [];
  if (TEST.test(text)) signs.push("test");
  if (FOCUS.test(text)) signs.push("focus");
  if (SKIP.test(text) || GO_SKIP.test(line)) signs.push("skip");
  return signs;
}

/** A quick hash of 32 bits, seeded so that the same line differs between files. */
export function hash(text: string, seed = 0): number {
  let value = seed ^ 0x811c9dc5;
  for (let at = 0; at < text.length; at++) value = Math.imul(value ^ text.charCodeAt(at), 0x01000193);
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  return value ^ (value >>> 13);
}
