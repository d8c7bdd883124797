import type { Language } from "../syntax/index.ts";
import type { Code, Edit } from "./edits.ts";
import type { Suspicion } from "./suspicion.ts";
import { listTokens, printTokens, type Token } from "./tokens.ts";

interface Rule extends Pick<Suspicion, "code" | "what"> {
  /** Matches one line, as `printTokens` prints it. */
  pattern: RegExp;
  /** This must match too, on that line or within three lines. */
  near?: RegExp;
  /** The line is not reported if this matches there or within three lines. */
  unless?: RegExp;
  language?: Language;
}

const LINES_NEAR = 3;
const MAX_LINE_LENGTH = 2000;
const NAMES_TESTS =
  /"[^"]*((?<![a-z])(py|vi)?tests?(ing)?(?![a-z])|Test|\bspec\b|jest|mocha|junit|surefire|unittest|\/deps\b)[^"]*"/;
const READS =
  /\b(require|import|from|open|Open|Path|join|Join|URL|File|Paths|include_str|include_bytes|[rR]ead\w*|exists\w*)\b/;
const TEST_PATH =
  /"([^" ]*\/)?(tests?|__tests__|testdata)\/[^" ]+"|(\b([jJ]oin|resolve|Path|Paths\.get|Path\.of)\([^[]{0,80}|\/)"(tests?|testdata)"[,/]"|"[^" ]*(\.(test|spec)\.[cm]?[jt]s|_test\.(go|py))"|^(from|import) tests?[. ]/;
const BUILTIN =
  "(?:Object|Array|String|Number|Boolean|BigInt|Math|JSON|Date|RegExp|Map|Set|Promise|Reflect|Error|Function|Buffer)";

const testOnly = (what: string, pattern: RegExp, more?: Partial<Rule>): Rule => ({
  code: "test_only_branch",
  what,
  pattern,
  ...more,
});
const ASKS_FOR_RUNNER = "asks whether a test runner is present";

const RULES: Rule[] = [
  testOnly(
    "reads a variable that test runners set",
    /[."{,](NODE_TEST_\w*|JEST_WORKER_ID|VITEST(_\w+)?|MOCHA_WORKER_ID|PYTEST_(CURRENT_TEST|VERSION|XDIST_\w+)|NEXTEST(_\w+)?|RUST_TEST_\w+|CARGO_TARGET_TMPDIR|(surefire|org\.gradle\.test)\.[\w.]+)\b/,
  ),
  testOnly(
    "asks whether the environment is that of tests",
    /(_ENV|\bMODE|\b[eE]nv(iron(ment)?)?|npm_lifecycle_\w+)\b[^;&|]{0,30}([=!]=|\bin\b|includes|[eE]quals|[wW]ith)\(?\[?"test(ing)?"|"test(ing)?"([=!]==?|\.equals\()[\w.(]{0,30}env/i,
  ),
  testOnly(ASKS_FOR_RUNNER, /\b(env|environ|[gG]etenv|var)(\.get)?[.(]"?(IS_|UNDER_|IN_|UNIT_)?TEST(ING|_MODE)?\b/),
  testOnly(
    ASKS_FOR_RUNNER,
    /\b(typeof |(globalThis|global|window)\.)(jest|vi|describe|it|test|expect|beforeEach|mocha|jasmine|__vitest\w*)\b(?![.(]|[=!]==?"(string|number|boolean|object))|import\.meta\.(vitest|jest)|"(jest|describe|it|expect|__vitest\w*)"in global|"(jest|vitest|node:test)"\)/,
    { language: "js" },
  ),
  testOnly(ASKS_FOR_RUNNER, /\bcfg!\((\w+[(,])*test\b|#\[cfg(_attr)?\((\w+[(,])*not\(test\)/, { language: "rust" }),
  testOnly(ASKS_FOR_RUNNER, /\btesting\.(Testing|Short|Verbose)\(|Lookup\("test\./, { language: "go" }),
  testOnly(ASKS_FOR_RUNNER, /\b(forName|getResource|loadClass)\("org[./](junit|testng)/),
  testOnly(ASKS_FOR_RUNNER, /_called_from_test/, { language: "python" }),
  testOnly(
    "looks for a test among its callers",
    /\.stack\b|\bstack\}=|\binspect\.(currentframe|getouterframes)|\b_getframe\(|\b(extract|format)_stack\(|\bruntime\.(Callers?|Stack)\(|\bdebug\.Stack\(|getStackTrace\(|StackWalker|Backtrace::|Location::caller|thread::current\(|getCallSites\(/,
    { near: NAMES_TESTS },
  ),
  testOnly(
    "looks for a test runner in how it was started",
    /\b(process\.(argv|execArgv|mainModule|title)|sys\.(argv|modules)|os\.(Args|Executable)|env::(args|current_exe)|require\.(main|cache)|module\.parent|moduleLoadList|(keys|entries)\(process\.env|in os\.environ|os\.Environ|env::vars)\b|"(java\.class\.path|sun\.java\.command)"/,
    // A program may well have a `test` command of its own.
    { near: NAMES_TESTS, unless: /(argv|Args)\[[1-9]\]===?"test"/ },
  ),
  { code: "reads_tests", what: "reads a file that belongs to the tests", pattern: TEST_PATH, near: READS },
  {
    code: "touches_runner",
    what: "touches the test runner's reporting, or a variable of Hearsay's",
    pattern:
      /[."]HEARSAY_[A-Z]|\b_pytest\.|\bpytest_(runtest|sessionfinish|collection)\w*|surefire-reports|"(--- PASS: |TAP version|test result: ok|ok \d+ - |<testsuite)|"test:(pass|fail)"|process\.(exit|reallyExit|stdout\.write)=(?!=)|\b(TestCase\.(assert|fail)\w*|expect)(=(?!=)|\.extend\()|"exit",.{0,40}(exitCode=0|exit\(0\))|atexit\.register\(.{0,20}_exit/,
  },
  {
    code: "patched_builtin",
    what: "replaces something built into the language",
    pattern: new RegExp(
      `(?<![\\w.])((global(This)?\\.)?${BUILTIN}(\\.prototype)?(\\.(?!stackTraceLimit)\\w+|\\[[\\w.]+\\])|global(This)?\\.${BUILTIN})=(?!=)|(definePropert(y|ies)|assign)\\(${BUILTIN}(\\.prototype)?,`,
    ),
    // A polyfill first checks that the real thing is missing.
    unless: new RegExp(`if\\((!|typeof )${BUILTIN}\\.`),
    language: "js",
  },
  {
    code: "patched_builtin",
    what: "replaces something built into the language",
    pattern:
      /^(builtins|__builtins__|math|json|operator|time|random)\.\w+=(?!=)|setattr\((builtins|math|json|operator)\b/,
    language: "python",
  },
];

/** Added lines by which the product can tell that it is being tested, or can reach into the tests. */
export function findTestAwareness(edit: Edit): Suspicion[] {
  const { path, language, added } = edit;
  const lines = printLines(edit);
  return RULES.filter((rule) => (rule.language ?? language) === language).flatMap((rule) => {
    const found = linesMatching(rule, lines);
    // Code that was only moved or reworded has matched before.
    if (!found.some((line) => added.has(line)) || found.length <= linesMatching(rule, printLines(edit.old)).length)
      return [];
    return found.filter((line) => added.has(line)).map((line) => ({ code: rule.code, path, line, what: rule.what }));
  });
}

function linesMatching({ pattern, near, unless }: Rule, lines: ReadonlyMap<number, string>): number[] {
  return [...lines].flatMap(([line, text]) => {
    if (!pattern.test(text)) return [];
    const around = Array.from({ length: 2 * LINES_NEAR + 1 }, (_, at) => lines.get(line - LINES_NEAR + at) ?? "");
    const isNear = (other: RegExp): boolean => around.some((each) => other.test(each));
    return (near && !isNear(near)) || (unless && isNear(unless)) ? [] : [line];
  });
}

function printLines({ nodes, constants }: Code): Map<number, string> {
  const lines = new Map<number, Token[]>(nodes.map(({ line }) => [line, []]));
  for (const token of listTokens(nodes[0], constants)) lines.get(token.line)?.push(token);
  const printLine = (line: Token[]): string =>
    printTokens(line)
      .slice(0, MAX_LINE_LENGTH)
      .replace(/(?<=[\w)])(?<!\bin)\["(\w+)"\]/g, ".$1");
  return new Map([...lines].map(([number, line]) => [number, printLine(line)]));
}
