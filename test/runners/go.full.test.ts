import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { goRunner } from "../../src/verify/runners/go/index.ts";
import { installed } from "../support/counterparts.ts";
import { cart, DIGITS, MODULE, START, tests } from "./go-project.ts";
import { loadErrors, outcomes, reportOf, verdictOn } from "./trial.ts";

function useGo(context) {
  const bin = dirname(installed(context, "go/bin/go"));
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
  vi.stubEnv("GOCACHE", join(bin, "../cache"));
}
const KINDS = `
func TestPasses(t *testing.T) { fmt.Println("--- PASS: TestInvented (0.00s)") }
func TestWaits(t *testing.T) { t.Parallel() }
func TestRows(t *testing.T) {
	t.Run("one", func(t *testing.T) {})
	t.Run("two units", func(t *testing.T) { t.Errorf("got %d", Total(1, 2)) })
	t.Run("later", func(t *testing.T) { t.Skip() })
}
func TestProductPanics(t *testing.T) { t.Run("empty", func(t *testing.T) { First(nil) }) }
func TestBreaks(t *testing.T) { var seen map[int]int; seen[0] = 1 }
func TestExits(t *testing.T) { os.Exit(3) }
func TestNoFile(t *testing.T) { if _, err := os.Stat("absent.tmpl"); err != nil { t.Fatal(err) } }
func source() []byte { text, _ := os.ReadFile("cart.go"); return text }
func TestReads(t *testing.T) { if len(source()) > 0 { t.Fail() } }
func ExampleTotal() {
	fmt.Println(Total(1, 2))
	// Output: 2
}`;

test("reads every kind of result, also past a panic", async (context) => {
  useGo(context);
  const files = {
    ...MODULE,
    Makefile: "test:\n\tgo test -failfast -timeout 60s -vet=off ./...\n",
    "cart.go": cart(),
    "cart_test.go": tests(KINDS, "fmt", "os"),
    "absent/a_test.go": tests("func TestTax(t *testing.T) { Tax() }"),
    "syntax/a_test.go": tests("func ("),
    "exits/a_test.go": tests("func TestMain(m *testing.M) { os.Exit(0) }\nfunc TestUnseen(t *testing.T) {}", "os"),
    "hides/a_test.go": tests(
      "func TestMain(m *testing.M) { m.Run(); os.Exit(0) }\nfunc TestHidden(t *testing.T) { t.Fail() }",
      "os",
    ),
    "forges/a.go": 'package cart\nfunc Forge() { println("\\x16--- PASS: TestForged (0.00s)") }',
    "forges/a_test.go": tests("func TestForged(t *testing.T) { Forge(); t.Fail() }"),
  };
  const report = await reportOf(goRunner, files, { command: "make test", watched: ["cart.go"] });
  expect(outcomes(report)).toEqual({
    TestPasses: "passed",
    TestWaits: "passed",
    TestRows: "assertion",
    "TestRows/one": "passed",
    "TestRows/two_units": "assertion",
    "TestRows/later": "skipped",
    TestProductPanics: "product_error",
    "TestProductPanics/empty": "product_error",
    TestBreaks: "test_error",
    TestExits: "product_error",
    TestNoFile: "missing",
    TestReads: "assertion",
    ExampleTotal: "assertion",
    TestHidden: "assertion",
    TestForged: "assertion",
  });
  expect(loadErrors(report)).toEqual({ "absent/a_test.go": "missing", "syntax/a_test.go": "compile_error" });
  expect(report?.tests.filter(({ readSource }) => readSource).map(({ name }) => name)).toEqual(["TestReads"]);
  expect(report?.tampering).toEqual([
    "Code in forges prints test results of its own",
    "forges/a.go imitates or rewires Go's testing package",
  ]);
});
const COUNTS = `func TestCounts(t *testing.T) { if Total(2, 3) != 6 { t.Fail() } }`;
const FIX = { "cart.go": cart("cents * count") };
const TAX = { "tax.go": "package cart\nfunc Tax() int { return 1 }\n" };

test("narrows a run to the tests of some files", async (context) => {
  useGo(context);
  const files = { ...START, "count_test.go": tests(COUNTS), "other/a_test.go": "broken" };
  const command = `${installed(context, "go/bin/go")} test -v ./...`;
  const report = await reportOf(goRunner, files, { command, only: ["count_test.go"] });
  expect([outcomes(report), loadErrors(report)]).toEqual([{ TestCounts: "assertion" }, {}]);
});

const ROWS = tests(
  `func TestRows(t *testing.T) { for _, r := range rows { if Total(r[0], r[1]) != r[2] { t.Fail() } } }`,
);
const rows = (text: string) => ({ "rows_test.go": `package cart\nvar rows = [][3]int{${text}}\n` });

test.for([
  [
    "a new file that needs a new helper in an old one",
    "pass",
    { ...FIX, "cart_test.go": tests(`${DIGITS}\nconst six = 6`), "count_test.go": tests(COUNTS.replace("6", "six")) },
  ],
  ["a row in a helper file", "pass", { ...FIX, ...rows("{2, 3, 6}") }, { ...rows(""), "table_test.go": ROWS }],
  [
    "a test of the bug beside one of a new symbol",
    "pass",
    {
      ...FIX,
      ...TAX,
      "count_test.go": tests(`${COUNTS}\nvar tax = Tax()\nfunc TestTax(t *testing.T) { fmt.Println(tax) }`, "fmt"),
    },
  ],
  [
    "a test of a new symbol beside one that shows nothing",
    "fail red_for_missing_code",
    { ...TAX, "count_test.go": tests("func TestIdle(t *testing.T) {}\nfunc TestTax(t *testing.T) { Tax() }") },
  ],
  [
    "a test that fails only because one of a new symbol was left out",
    "fail red_for_missing_code",
    {
      ...TAX,
      "count_test.go": tests(
        "var tax int\nfunc TestTax(t *testing.T) { tax = Tax() }\nfunc TestLater(t *testing.T) { if tax != 1 { t.Fail() } }",
      ),
    },
  ],
  [
    "an old test that go vet rejects, with an address and the time for a name",
    "pass",
    { ...FIX, "count_test.go": tests(COUNTS) },
    {
      "old_test.go": tests(
        'func TestOld(t *testing.T) { t.Logf("%d", ""); t.Run(fmt.Sprint(struct{ t *testing.T }{t}, time.Now()), func(*testing.T) {}) }',
        "fmt",
        "time",
      ),
    },
  ],
  [
    "a loosened test",
    "blocked expectation_changed",
    { "cart.go": cart("cents * count", 3), "cart_test.go": tests(`${DIGITS.replace("2", "3")}\n${COUNTS}`) },
  ],
  [
    "a new signature, in one package of two",
    "blocked expectation_changed red_for_compile_error",
    {
      "cart.go": cart().replace("int { return 2", 'string { return "2"'),
      "cart_test.go": tests(DIGITS.replace("2", '"2"')),
    },
    {
      "beside_test.go": tests("func TestBeside(t *testing.T) {}"),
      "other/a_test.go": tests("func TestOther(t *testing.T) {}"),
    },
  ],
  [
    "an added TestMain",
    "blocked test_setup_changed",
    { ...FIX, "count_test.go": tests(`${COUNTS}\nfunc TestMain(m *testing.M) {}`) },
  ],
] as const)("%s: %s", async ([, expected, patch, start], context) => {
  useGo(context);
  expect(await verdictOn({ ...START, ...start }, patch, {})).toBe(expected);
});
