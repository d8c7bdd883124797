import { spawnSync } from "node:child_process";
import { realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "vitest";
import { untrustedEnvironment } from "../../src/system/environment.ts";
import type { Runner } from "../../src/verify/runners/runner.ts";
import { installed } from "../support/counterparts.ts";
import { folder, write } from "../support/repository.ts";
import { treeOf } from "./trial.ts";

type Texts = Record<string, string>;

export const packages = (context: TestContext) => installed(context, "js-runners/node_modules");

export const manifest = (script: string, rest = {}) => ({
  "package.json": JSON.stringify({ scripts: { test: script }, ...rest }),
});

export function setupChanges(runner: Runner, base: Texts, patch: Texts, command = "npm test") {
  return runner.setupChanges({
    base: treeOf(base),
    head: treeOf({ ...base, ...patch }),
    changed: Object.keys(patch),
    commands: [command],
  });
}

/** One run of the real tool. `shown` has each test's outcome or cause by name, and each file's error by path. */
export async function run(
  runner: Runner,
  files: Texts,
  { modules = "", command = "npm test", only = undefined as string[] | undefined } = {},
) {
  const [root, scratch] = [realpathSync(folder()), realpathSync(folder())];
  write(root, files);
  if (modules) symlinkSync(modules, join(root, "node_modules"));
  const watched = Object.keys(files).filter((path) => path.startsWith("lib/"));
  const request = { command, root, scratch, env: untrustedEnvironment(), only, watched };
  const prepared = await runner.prepare(request);
  const ran = spawnSync("sh", ["-c", prepared.command], { cwd: root, env: prepared.env, encoding: "utf8" });
  const report = await runner.parse(request, ran.stdout);
  const shown = Object.fromEntries([
    ...(report?.tests ?? []).map((test) => [
      test.name,
      test.readSource ? "read" : (test.failure?.cause ?? test.outcome),
    ]),
    ...[...(report?.fileErrors ?? [])].map(([file, { cause }]) => [file, cause]),
  ]);
  return { root, report, shown, status: ran.status, log: ran.stdout + ran.stderr };
}

/** Tests that read the same under Vitest and Jest, each named after what it has to show. */
export const EXPECTATIONS = `
test("passed", () => expect(player.next(0)).toBe(1));
test.skip("skipped", () => {});
test.todo("skipped: todo");
test("passed: no trace in the environment", () => expect(process.env.NODE_OPTIONS ?? "").not.toMatch(/preload/));
test("assertion", () => expect(player.next(2)).toBe(0));
test("assertion: no result", () => expect(player.stop()).toBe(0));
test("assertion: no throw", () => expect(() => player.next(1)).toThrow());
test("assertion: node", () => assert.equal(player.next(2), 0));
test("assertion: inline snapshot", () => expect(player.next(2)).toMatchInlineSnapshot("0"));
test("product_error", () => player.title(null));
test("missing: call", () => expect(player.shuffle()).toBe(1));
test("missing: export", () => expect(player.shuffle).toBeDefined());
test("missing: type", () => expect(typeof player.shuffle).toBe("function"));
test("missing: property", () => expect(player).toHaveProperty("shuffle"));
test("missing: caught call", () => expect(() => player.shuffle()).not.toThrow());
test("missing: snapshot", () => expect(player.next(2)).toMatchSnapshot());
test("missing: empty inline snapshot", () => expect(player.next(2)).toMatchInlineSnapshot());
test("test_error", () => JSON.parse("{"));
test("unfinished", () => new Promise(() => {}), 20);
test("read: file", () => expect(fs.readFileSync("lib/player.ts", "utf8")).toMatch(/%/));
test("read: function", () => expect(player.next.toString()).toMatch(/%/));
`;

export const PLAYER = `export const next = (index: number): number => index + 1;
export const title = (name: string): string => name.trim();
export const stop = (): void => {};
`;

/** The tests that did not show what their names promise. */
export const surprises = (shown: Texts) =>
  Object.entries(shown).filter(([name, seen]) => name.replace(/.*( > |\/)/, "").split(/[:.]/)[0] !== seen);
