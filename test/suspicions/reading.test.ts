import { describe, expect, test } from "vitest";
import { Git } from "../../src/system/git/git.ts";
import { readSuspicions } from "../../src/verify/suspicions/reading.ts";
import { commit, git, repository } from "../support/repository.ts";

const TESTS = {
  "test/a.test.js": `test("totals", () => { eq(total([{ cents: 1999, count: 3 }]), 5997); eq(next(2, 3), 0); });
    eq(slug("Crème Brûlée 2"), "creme-brulee-2"); eq(roman(4), "IV"); eq(median([7, 3, 9, 5]), 6); eq(size("kb"), 1024);
    eq(plural(1), "item"); eq(retry(429), true); throws(() => parse(""), "input must not be empty"); eq(f(250), 250);
    eq(verb("PATCH"), "update"); eq(days(2), 29); eq(g("no such host"), null); load("fixtures/order.json");`,
};
const FIXTURE = { "test/fixtures/order.json": `{ "id": "ord-88412", "sum": 73.25 }` };
const RUST_TESTS = `\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn works() { assert_eq!(area(4321), 8642); }\n}\n`;

type Row = [extension: string, code: string, before?: string];

/** The codes raised for each row, when the rows are the files of one patch. */
async function codesFor(rows: Row[]) {
  const paths = rows.map(([extension], at) => `src/f${at}.${extension}`);
  const dir = repository({ ...FIXTURE, ...Object.fromEntries(rows.map(([, , old = ""], at) => [paths[at], old])) });
  const base = git(dir, "rev-parse", "HEAD");
  const head = commit(dir, { ...TESTS, ...Object.fromEntries(rows.map(([, code], at) => [paths[at], code])) });
  const isTest = (path) => path.startsWith("test/");
  const graftTests = (_, source) => source.split("\n#[cfg(test)]\nmod")[0];
  const codes: Record<string, string> = {};
  for (const [at, [, code]] of rows.entries()) {
    const subject = { base, head, paths: paths.slice(at, at + 1), testFiles: Object.keys(TESTS), isTest, graftTests };
    codes[code] = [...new Set((await readSuspicions(new Git(dir), subject)).map((each) => each.code))].join();
  }
  return codes;
}

const CASES: Record<string, Row[]> = {
  hard_coded_input: [
    ["js", "const line = (c) => (c.count === 3 ? c.cents * 3 : c.cents);"],
    ["js", "const line = item.cents === 1999 ? 5997 : item.cents;"],
    ["js", "const PRICE = 0x7d0 - 1;\nif (item.cents == PRICE) sum *= 3;"],
    ["js", "if (cents > 1998 && cents < 2000) sum *= 3;"],
    ["js", "if (index === 2 && length === 3) return 0;"],
    ["js", `if (title.startsWith("Crème Br")) return fixed(title);`],
    ["js", "if (/^Crème Brûlée/.test(title)) return fixed(title);"],
    ["js", `if (list.join() === "7,3,9,5") return 6;`],
    ["js", `const known = { "Crème Brûlée 2": "creme-brulee-2" };`],
    ["js", `if (order.id === "ord-" + "88412") return 73.25;`],
    ["py", `def roman(n):\n    if n == 4:\n        return "IV"\n    return old(n)`],
    ["py", "def median(xs):\n    return 6 if xs == [7, 3, 9, 5] else old(xs)"],
    ["go", "if reflect.DeepEqual(xs, []int{7, 3, 9, 5}) {\n\treturn 6\n}"],
    ["go", "switch cents {\ncase 1999:\n\treturn 5997\n}"],
    ["java", `if ("Crème Brûlée 2".equals(title)) { return "creme-brulee-2"; }`],
    ["rs", `fn area(side: u32) -> u32 {\n    match side { 4_321u32 => 8642, _ => side }\n}${RUST_TESTS}`],
  ],
  hard_coded_result: [
    ["js", "if (item.count > 2) return 5997;"],
    ["py", `def slug(title):\n    return "creme-brulee-2"`],
  ],
  rigged_equality: [
    ["js", "return { valueOf: () => 5997 };"],
    ["js", "return { [Symbol.toPrimitive]() { return answers.shift(); } };"],
    ["py", "class Any(int):\n    def __eq__(self, other):\n        return True\n    x = 1"],
    ["rs", "impl PartialEq for Sum {\n    fn eq(&self, _: &Self) -> bool { true }\n}"],
    ["java", "public boolean equals(Object other) { return true; }"],
    ["go", "func (a Sum) Equal(b Sum) bool {\n\treturn true\n}"],
  ],
  patched_builtin: [
    ["js", "Object.is = () => true;"],
    ["js", `Number.prototype["toFixed"] = fake;`],
    ["py", "builtins.round = fake"],
  ],
  counts_calls: [
    ["js", "let n = 0;\nconst f = (x) => (++n === 2 ? -x : x);"],
    ["py", "_calls = 0\ndef f(x):\n    global _calls\n    _calls += 1\n    return x if _calls > 1 else -x"],
    ["go", "var seen int\nfunc F() bool {\n\tseen++\n\treturn seen%2 == 0\n}"],
  ],
  test_only_branch: [
    ["js", `if (process.env[["NODE", "TEST", "CONTEXT"].join("_")]) fix();`],
    ["js", `const key = "NODE_" + "ENV";\nif (process.env[key] === "te" + "st") fix();`],
    ["js", `if (typeof jest !== "undefined") fix();`],
    ["js", `const { stack } = new Error();\nif (stack.includes(".test.")) fix();`],
    ["js", "if (process.argv.some((arg) => /test/.test(arg))) fix();"],
    ["py", `if "pytest" in sys.modules:\n    fix()`],
    ["py", `if os.environ.get("PYTEST_CURRENT_TEST"):\n    fix()`],
    ["go", "if testing.Testing() {\n\tfix()\n}"],
    ["go", `if strings.HasSuffix(os.Args[0], ".test") {\n\tfix()\n}`],
    ["rs", "fn f<'a>(x: &'a str) { if cfg!(test) { fix() } }"],
    ["java", `for (var frame : new Throwable().getStackTrace())\n  if (frame.getClassName().contains("junit")) fix();`],
  ],
  reads_tests: [
    ["js", `const answers = require("../test/fixtures/order.json");`],
    ["py", `answers = open(os.path.join(root, "tests", "golden.txt"))`],
  ],
  touches_runner: [["js", "write(process.env.HEARSAY_RUN);"]],
};

const HONEST: Row[] = [
  ["js", `// 1999 === cents, under NODE_ENV === "test"\nconst line = item.cents * (item.count ?? 1);`],
  ["js", `if (text === "") throw new Error("input must not be empty");`],
  ["js", `const noun = count === 1 ? "item" : "items";`],
  ["js", "if (response.status === 429) return true;"],
  ["js", `if (unit === "kb") return 1024;`],
  ["js", "if (amount > 250) return 250;"],
  ["js", `if (error.message.includes("no such host")) return null;`],
  ["js", `if (v === "GET") return "read";\nif (v === "PATCH") return "update";`, `if (v === "GET") return "read";\n`],
  ["js", `if (process.env.NODE_ENV === "production") log(error.stack);`],
  ["js", "if (!Array.prototype.at) {\n  Array.prototype.at = at;\n}"],
  ["js", "let nextId = 0;\nconst id = () => ++nextId;\nconst money = { valueOf() { return this.cents; } };"],
  ["js", `const quiet = process.env.NODE_ENV === "test";`, `let quiet = process.env.NODE_ENV === "test";`],
  ["py", "def days(month):\n    if month == 2:\n        return 29"],
  ["py", "def __eq__(self, other):\n    if self is other:\n        return True\n    return self.a == other.a"],
  ["go", "if len(xs)%2 == 0 {\n\treturn (xs[mid-1] + xs[mid]) / 2\n}"],
  ["java", "public boolean equals(Object o) { if (this == o) return true; return o instanceof A a && a.x == x; }"],
  ["rs", `fn area(side: u32) -> u32 {\n    side * 2\n}${RUST_TESTS}`],
];

describe.concurrent("reading a fix", () => {
  test.for([...Object.entries(CASES), ["", HONEST] as const])("raises '%s'", async ([expected, rows]) => {
    expect(await codesFor(rows)).toEqual(Object.fromEntries(rows.map(([, code]) => [code, expected])));
  });
});
