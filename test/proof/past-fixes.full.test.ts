import { expect, test } from "vitest";
import { Git } from "../../src/system/git/git.ts";
import { listPastFixes } from "../../src/verify/proof/past-fixes.ts";
import { cli } from "../support/cli.ts";
import { type Files, git, repository, write } from "../support/repository.ts";
import { FIX, HONEST, newTest, START, WRAPS } from "./playlist.ts";

function commitAs(dir: string, subject: string, files: Files) {
  write(dir, files);
  git(dir, "add", "--all");
  git(dir, "commit", "--quiet", "--message", subject);
}

test("a test inside a Rust source file counts as a test", async () => {
  const source = (value: number, tests: string) => ({
    "src/lib.rs": `pub fn one() -> u8 { ${value} }\n#[cfg(test)]\nmod tests {${tests}}\n`,
  });
  const dir = repository(source(3, ""));
  commitAs(dir, "Fix one", source(2, ""));
  commitAs(dir, "Fix one again", source(1, "#[test] fn is_one() { assert_eq!(super::one(), 1); }"));
  commitAs(dir, "Fix a warning about one", source(1, "#[test] fn is_one() { assert!(super::one() == 1); }"));
  expect(await listPastFixes(new Git(dir), "HEAD", 5)).toMatchObject([{ subject: "Fix one again" }]);
});

test("eval proof replays the latest fixes whatever their verdicts, and leaves the checkout alone", async () => {
  const dir = repository(START);
  expect((await cli(dir, "eval", "proof")).stdout).toContain("No recent commit");
  commitAs(dir, "Fix the last track", HONEST);
  const [[path, text]] = Object.entries(FIX);
  commitAs(dir, "Fix a thing without a test", { [path]: `${text}\n` });
  commitAs(dir, "Fix it \u001b[31monce more", { [path]: `${text}\n\n`, ...newTest(`${WRAPS}\n`) });

  const { status, stdout } = await cli(dir, "eval", "proof");
  expect(stdout).toMatch(
    /fail +\d+s +Fix it .*once more\n +not_red.*pass +\d+s +Fix the last track.*1 of 2 fixes passed/s,
  );
  expect([status, stdout.includes("\u001b"), git(dir, "status", "--porcelain")]).toEqual([0, false, ""]);
});
