import { execFileSync } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { untrustedEnvironment } from "../../src/system/environment.ts";
import { packageFile } from "../../src/system/package-files.ts";
import { cli } from "../support/cli.ts";
import { commit, git, repository } from "../support/repository.ts";

test("the export chain's bug passes its unit tests and fails its case, until it is fixed", async () => {
  const dir = repository();
  cpSync(packageFile("examples/export-chain"), dir, { recursive: true });
  commit(dir, {});
  symlinkSync(packageFile("node_modules"), join(dir, "node_modules"));
  const unitTests = () =>
    execFileSync(process.execPath, ["--test", "--test-reporter=tap"], { cwd: dir, env: untrustedEnvironment() });
  expect(String(unitTests())).toContain("# pass 3");

  const before = await cli(dir, "verify", "--all", "--json");
  expect(before.json().cases[0].expectations).toMatchObject([
    {
      target: "the row in exports",
      verdict: "fail",
      expected: "$[0].orders equals 2",
      observed: expect.stringContaining('"state":"done","orders":0'),
    },
    {
      target: "the CSV file",
      verdict: "fail",
      expected: expect.stringContaining("2,teapot"),
      observed: "id,item,placed",
    },
  ]);
  expect(before.status).toBe(1);

  git(dir, "apply", "fix.patch");
  expect(String(unitTests())).toContain("# pass 3");
  const after = await cli(dir, "verify", "--all", "--json");
  expect([after.status, after.json().verdict]).toEqual([0, "pass"]);
});
