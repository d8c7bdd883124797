import fc from "fast-check";
import { expect, test } from "vitest";
import { HearsayError } from "../../src/core/errors.ts";
import { milliseconds } from "../../src/core/time/duration.ts";
import { Git } from "../../src/system/git/git.ts";
import { isProtected, readPolicy } from "../../src/system/policy.ts";
import { loadSettings, parseConfig } from "../../src/system/settings.ts";
import { commit, git, repository } from "../support/repository.ts";

const parse = (text: string | Uint8Array) => parseConfig("hearsay.yaml", text);

test("an empty file, or keys with nothing under them, give the defaults", () => {
  expect(parse("checks:\n  # setup: npm ci\n")).toEqual(parse(""));
  expect(parse("")).toMatchObject({ project: { target: "main" }, autonomy: { merge: "ask" }, sandbox: "auto" });
});

test.each([
  ["checks:\n  timeout: 30\n", "hearsay.yaml:2: checks.timeout: expected a duration"],
  ["\nautonomy:\n  merg: auto\n", "hearsay.yaml:3: autonomy.merg: unknown key; did you mean merge?"],
  ["autonomy: { work: yes }", 'autonomy.work: expected auto, ask or off, found "yes"'],
  ["agents:\n  worker:\n    kind: command\n", "hearsay.yaml:2: agents.worker.run: missing"],
  ["agents:\n  worker:\n    kind: robot\n", "hearsay.yaml:3: agents.worker.kind: expected command"],
  ["checks:\n  required:\n    - lint\n    - 3\n", "hearsay.yaml:4: checks.required[1]: expected text"],
  ["project:\n  timezone: Mars\n", "hearsay.yaml:2: project.timezone"],
  ["sandbox: none\nsandbox: auto\n", "hearsay.yaml:2: Map keys must be unique"],
  ["checks:\n\tsetup: make\n", "hearsay.yaml:2: Tabs"],
])("%j is refused with its line and key", (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test("a file that Windows saved reads the same", () => {
  const text = "\uFEFFproject:\r\n  target: trunk\r\n";
  for (const encoding of ["utf8", "utf16le"] as const)
    expect(parse(Buffer.from(text, encoding)).project.target).toBe("trunk");
});

test("any text either parses or gets an error that names the file", () => {
  const piece = fc.constantFrom(
    "checks",
    "sources",
    ":",
    " ",
    "\n",
    "- ",
    "[",
    "{",
    "}",
    "&a ",
    "*a",
    "'",
    "1",
    "<<",
    "!!set ",
    "? ",
  );
  const property = fc.property(fc.array(piece, { size: "medium" }), (pieces) => {
    try {
      parse(pieces.join(""));
    } catch (error) {
      expect(error).toBeInstanceOf(HearsayError);
      expect(String(error)).toContain("hearsay.yaml");
    }
  });
  fc.assert(property, { seed: 3, numRuns: 1000 });
});

test("durations add up their parts", () => {
  expect(["500ms", "1.5s", "1h30m", "2 d"].map(milliseconds)).toEqual([500, 1500, 5_400_000, 172_800_000]);
});

test("policy comes from the base, and covers the files that commands name", async () => {
  const config =
    "checks: { required: [make lint] }\nreplies: { command: \"sh -c './bin/send --with=tools/a.json' docs\" }";
  const dir = repository({ "hearsay.yaml": config, "bin/send": "", "docs/a.md": "" });
  const base = git(dir, "rev-parse", "HEAD");
  commit(dir, { "hearsay.yaml": "checks: { required: [] }" });
  const policy = await readPolicy(new Git(dir), await loadSettings(dir), base);
  expect(policy.checks.required).toEqual(["make lint"]);
  const paths = ["hearsay.yaml", "Hearsay/cases/a.yaml", "bin/send", "tools/a.json", "docs/a.md", "hearsay.js"];
  expect(paths.filter((path) => isProtected(policy, path))).toEqual(paths.slice(0, 4));
});

test("the program of a command source is protected", async () => {
  const config = "sources: [{ kind: command, name: desk, run: node tools/desk.js }]";
  const dir = repository({ "hearsay.yaml": config, "tools/desk.js": "" });
  const policy = await readPolicy(new Git(dir), await loadSettings(dir), git(dir, "rev-parse", "HEAD"));
  expect(["tools/desk.js", "tools/other.js"].filter((path) => isProtected(policy, path))).toEqual(["tools/desk.js"]);
});
