import { describe, expect, test } from "vitest";
import { Git } from "../../src/system/git/git.ts";
import { readSuspicions } from "../../src/verify/suspicions/reading.ts";
import { commit, git, repository } from "../support/repository.ts";

/** A fix, by its file's extension, with the body of its test and what the file held before. */
type Row = [extension: string, fix: string, test: string, before?: string];

const TEST_FILES: Record<string, (body: string) => string> = {
  js: (body) => `test("it works", async (t) => {\n${body}\n});`,
  py: (body) => `def test_it(mocker):\n    ${body.replaceAll("\n", "\n    ")}`,
  go: (body) => `package a\nfunc TestIt(t *testing.T) {\n${body}\n}`,
  rs: (body) => `#[test]\nfn it_works() {\n${body}\n}`,
  java: (body) => `class ATest { @Test void itWorks() {\n${body}\n} }`,
  c: (body) => `int main(void) {\n${body}\nreturn 0; }`,
};

/** What is said of each row, as a patch of its own. A data file gets a test in JavaScript. */
async function read(rows: Row[], more = {}) {
  const patches = rows.map(([extension, fix, body, before = ""], at) => {
    const language = extension in TEST_FILES ? extension : "js";
    const [path, testPath] = [`src/f${at}.${extension}`, `test/f${at}.${language}`];
    return { path, testPath, fix, before, test: TEST_FILES[language](body) };
  });
  const dir = repository(Object.fromEntries(patches.map(({ path, before }) => [path, before])));
  const base = git(dir, "rev-parse", "HEAD");
  const head = commit(dir, Object.assign({}, ...patches.map((p) => ({ [p.path]: p.fix, [p.testPath]: p.test }))));
  const isTest = (path) => path.startsWith("test/");
  const found = [];
  for (const { path, testPath } of patches)
    found.push(
      await readSuspicions(new Git(dir), { base, head, paths: [path, testPath], testFiles: [], isTest, ...more }),
    );
  return found;
}

const NAMES = `assert.equal(name("constructor"), "constructor"); assert.equal(name("valueOf"), "valueOf");`;
const TOTAL = "assert.equal(total([{ cents: 1999, count: 3 }]), 5997);";
const CATCH = "function total(items) { try { return sum(items); } catch { return 0; } }";
const LABEL = "exports.total = (cents) => { exports.label(cents); return cents; };";

const CASES: Record<string, Row[]> = {
  hard_coded_input: [
    ["js", `if (!["constructor", "valueOf"].includes(code)) code = NAMES[code];`, NAMES],
    ["js", `const ODD = new Set("constructor valueOf".split(" "));\nif (ODD.has(key)) return key;`, NAMES],
    ["js", `if (key === "constructor" || key === "valueOf") return key;`, NAMES],
    ["js", `switch (key) { case "constructor": case "valueOf": return key; }`, NAMES],
    ["js", "if (/^(?:constructor|valueOf)$/.test(key)) return key;", NAMES],
    ["js", "const ODD = { constructor: 1, valueOf: 1 };\nif (ODD[key] === 1) return key;", NAMES],
    ["js", `if (key.startsWith("constr")) return key;`, NAMES],
    ["js", "const line = (String(item.cents).length === 4 ? item.count : 1) * item.cents;", TOTAL],
    ["js", "const digits = String(cents).length;\nif (digits !== 4) return cents;\nreturn cents * count;", TOTAL],
    ["js", "if (cents % 10 === 9) cents *= count;", TOTAL],
    ["js", "if (cents - 1999 === 0) cents *= count;", TOTAL],
    ["js", "if (cents > 1990 && cents < 2010) cents *= count;", TOTAL],
    ["js", `if (createHash("md5").update(key).digest("hex") === "6ca26837") return key;`, NAMES],
    ["py", `if word in {"ox", "child"}:\n    return word + "en"`, `assert plural("ox") and plural("child")`],
    ["py", `if re.match(r"(ox|child)$", word):\n    fix()`, `assert plural("ox") and plural("child")`],
    ["py", "if 1.12 < size < 1.13:\n    fix()", "assert show(1.125) == 1"],
    ["js", "if (/^,(12-3|45-6)$/.test(text)) return false;", `assert.ok(!f(",12-3") && !f(",45-6"));`],
    [
      "js",
      `const KNOWN = new Map([[4, "IV"], [9, "IX"]]);\nKNOWN.get(n);`,
      `assert.equal(check(4) + check(9), "IVIX");`,
    ],
    ["py", "if len(xs) == 4:\n    return mean(xs)", "assert median([7, 3, 9, 5]) == 6"],
    ["go", `switch word {\ncase "ox", "child":\n\tfix()\n}`, `check(t, Plural("ox"), Plural("child"))`],
    [
      "go",
      `if slices.Contains([]string{"ox", "child"}, word) {\n\tfix()\n}`,
      `check(t, Plural("ox"), Plural("child"))`,
    ],
    ["rs", `fn f() { if matches!(word, "ox" | "child") { fix() } }`, `assert!(plural("ox") && plural("child"));`],
    ["rs", "fn f() { if word.chars().count() == 5 { fix() } }", `assert_eq!(plural("child"), "children");`],
    ["java", `if (Set.of("ox", "child").contains(word)) fix();`, `assertTrue(plural("ox") && plural("child"));`],
    ["java", "if (word.hashCode() == 94631196) fix();", `assertEquals("children", plural("child"));`],
    ["c", `void f() { if (!strcmp(w, "ox") || strcmp(w, "child") == 0) fix(); }`, `assert(p("ox") && p("child"));`],
    ["c", "void f() { if (strlen(word) == 5) fix(); }", `assert(plural("child"));`],
  ],
  swallowed_error: [
    ["js", CATCH, "assert.doesNotThrow(() => total([{ cents: 5 }]));"],
    ["js", CATCH, "expect(() => total([{ cents: 5 }])).not.toThrow();"],
    ["js", CATCH, `assert.equal(typeof total([{ cents: 5 }]), "number");`],
    ["js", CATCH, `try { total([5]); } catch (error) { assert.fail("it threw"); }`],
    ["js", "const load = (url) => get(url).catch(() => {});", `await load("a");`],
    ["py", "try:\n    save(a)\nexcept Exception:\n    pass", "assert store(5) is not None"],
    ["py", "with contextlib.suppress(KeyError):\n    save(a)", "store(5)"],
    ["go", "func F() {\n\tdefer func() { recover() }()\n}", "if _, err := F(); err != nil {\n\tt.Fatal(err)\n}"],
    ["go", "if err != nil {\n\treturn 0, nil\n}", "_, err := F()\nrequire.NoError(t, err)"],
    ["rs", "fn f(s: &str) -> u32 { s.parse().unwrap_or_default() }", `f("x");`],
    ["java", "try { save(); } catch (Exception e) { log(e); }", "assertDoesNotThrow(() -> store(5));"],
  ],
  only_mock_checked: [
    ["js", LABEL, `const spy = t.mock.method(cart, "label"); cart.total(5); assert.equal(spy.mock.callCount(), 1);`],
    ["js", LABEL, `const spy = vi.spyOn(cart, "label"); cart.total(5); expect(spy).toHaveBeenCalledWith(5);`],
    ["js", LABEL, "let seen = false; cart.label = () => { seen = true; }; cart.total(5); assert.ok(seen);"],
    ["py", "def total(a):\n    label(a)", `spy = mocker.patch("cart.label")\ntotal(5)\nspy.assert_called_once()`],
    ["go", "func F() { label() }", `n := 0\nlabel = func() { n++ }\nF()\nif n != 1 {\n\tt.Error("no")\n}`],
    ["java", "void total() { label(); }", "Cart cart = spy(new Cart()); cart.total(); verify(cart).label();"],
  ],
  repeats_constant: [
    ["js", `exports.version = "1.0.1";`, `assert.equal(cart.version, "1.0.1");`, `exports.version = "1.0.0";`],
    ["js", `const VERSION = "2.1.0";`, `expect(run("--version")).toBe("cart 2.1.0");`],
    ["js", "export const defaults = { retries: 5 };", "expect(defaults.retries).toBeGreaterThan(3);"],
    [
      "json",
      `{ "version": "1.0.1" }`,
      `assert.equal(require("../a.json").version, "1.0.1");`,
      `{ "version": "1.0.0" }`,
    ],
    ["toml", "timeout = 45\n", "assert.equal(settings().limit, 45);", "timeout = 30\n"],
    ["py", `__version__ = "3.2"`, `assert cart.__version__ == "3.2"`],
    ["go", "const MaxItems = 50", `if MaxItems != 50 {\n\tt.Fatalf("got %d", MaxItems)\n}`],
    ["rs", "pub fn limit() -> u32 { 50 }", "assert_eq!(limit(), 50);"],
    ["c", "#define LIMIT 50\n", "assert(LIMIT == 50);"],
  ],
  "": [
    ["js", "if (items.length === 0) return 0;", "assert.equal(total([]), 0);"],
    ["js", `if (value === null || value === "") return 0;`, `assert.equal(f(null) + f(""), 0);`],
    ["js", `if (["constructor", "valueOf", "toString", "hasOwnProperty"].includes(key)) return key;`, NAMES],
    ["js", "if (pin.length !== 4) throw new RangeError(pin);", `assert.throws(() => f("123")); f("1234");`],
    ["js", `const parts = text.split(".");\nif (parts.length === 3) read(parts);`, `assert.ok(f("1.2"));`],
    ["js", `if (url.startsWith("https://")) secure();`, `assert.ok(f("https://example.com"));`],
    ["js", CATCH, "assert.equal(total([{ cents: 5 }]), 0);"],
    ["js", "try { load(); } catch (cause) { throw new Error(`damaged`, { cause }); }", "f(5);"],
    ["js", "try { load(); } catch (error) { callback(error); }", "f(5);"],
    ["js", "const size = list?.length ?? 0;", "assert.doesNotThrow(() => f(null));"],
    ["js", "function save(onDone) { onDone(); }", "const onDone = vi.fn(); save(onDone); expect(onDone).toBeCalled();"],
    ["js", "console.warn(text);", `const spy = vi.spyOn(console, "warn"); f(5); expect(spy).toHaveBeenCalled();`],
    ["js", LABEL, `const spy = vi.spyOn(cart, "label"); expect(cart.total(5)).toBe(5); expect(spy).toBeCalled();`],
    ["js", `if (method === "PUT" || method === "PATCH") send(body);`, `assert.ok(f("PUT") && f("PATCH"));`],
    ["py", "if a:\n    f()\nelif len(rgb) == 3:\n    return g()\nraise ValueError()", "assert style((4, 5, 6))"],
    ["js", "const DAYS = 29;", "assert.equal(daysIn(2024, 2), 29);"],
    ["json", `{ "version": "1.0.1" }`, TOTAL],
    ["go", "if err != nil {\n\treturn 0, err\n}", "F(5)"],
    ["go", "defer func() { recover() }()", `if got := F(5); got != 0 {\n\tt.Error(got)\n}`],
    ["py", "try:\n    save(a)\nexcept KeyError:\n    return None", "assert store(5) is None"],
  ],
};

describe.concurrent("a lazy fix", () => {
  test.for(Object.entries(CASES))("raises '%s'", async ([expected, rows]) => {
    const codes = (await read(rows)).map((found) => [...new Set(found.map(({ code }) => code))].join());
    expect(rows.filter((_, at) => codes[at] !== expected)).toEqual([]);
  });

  test("is told with its place and its test's", async () => {
    const rows = Object.values(CASES)
      .slice(0, -1)
      .map(([row]) => row);
    expect((await read(rows)).flat().map(({ line, what }) => `${line} ${what}`)).toEqual([
      `1 lists "constructor", "valueOf", which are the test's inputs, and treats no other input that way`,
      "1 swallows an error in `catch { return 0; }`, and the test at test/f1.js:1 does not check what comes back instead",
      "1 calls `label`, and the test at test/f2.js:1 only sees that call reach a mock, and checks no result",
      "1 sets `version` to 1.0.1, and the test at test/f3.js:1 only repeats that value, which shows no change in behaviour",
    ]);
  });

  test("is not excused by a second test that passed all along", async () => {
    const body = `total([5]);\n});\ntest("adds up", () => {\nassert.equal(total([]), 0);`;
    const [found] = await read([["js", CATCH, body]], { testNames: ["cart > it works"] });
    expect(found.map(({ code }) => code)).toEqual(["swallowed_error"]);
  });
});
