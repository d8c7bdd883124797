import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli.ts";
import { acceptedTask, FIX, person } from "../support/loop.ts";
import { folder, write } from "../support/repository.ts";
import { BY_MCP, diffOf, inProcess } from "./support.ts";

const adding = (path: string) => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+text\n`;

test("a diff that cannot be taken costs no attempt", async () => {
  const { dir, task_id, task } = await acceptedTask(BY_MCP);
  const worker = await inProcess(dir, "worker");
  await worker.call("task_claim", { task_id });
  const refusals: Array<[string | undefined, string]> = [
    [undefined, "patch_missing"],
    ["Please fix it", "bad_patch"],
    [diffOf(dir, FIX).replace("-exports", "-imports"), "bad_patch"],
    [adding("../outside.txt"), "bad_patch"],
    [adding(".git/config"), "bad_patch"],
    ["diff --git a/a b/a\nGIT binary patch\nliteral 0\n", "bad_patch"],
    ["+".repeat(500_001), "invalid_input"],
  ];
  for (const [patch, code] of refusals)
    expect((await worker.refusal("task_submit", { task_id, patch })).code, patch?.slice(0, 50)).toBe(code);
  expect((await task()).attempts).toMatchObject([{ status: "running" }]);
});

test("a diff meets the guards that a workspace does", async () => {
  const { dir, task_id } = await acceptedTask({ ...BY_MCP, triage: { exclude: ["README.md"] } });
  const worker = await inProcess(dir, "worker");
  await worker.call("task_claim", { task_id });
  const { proof } = await worker.call("task_submit", { task_id, patch: diffOf(dir, { ...FIX, "README.md": "New\n" }) });
  expect(proof.reasons).toMatchObject([{ code: "outside_contract" }]);
  expect((await worker.refusal("task_renew", { task_id })).code).toBe("claim_ended");
});

test("a person claims with no clone, renews, and submits a file; nobody else may", async () => {
  const { dir, task_id, call } = await acceptedTask(BY_MCP);
  expect((await cli(dir, "task", "claim", task_id, "--no-clone")).stdout).toContain("--patch-file");
  expect((await cli(dir, "task", "renew", task_id)).stdout).toContain(`holds ${task_id} until`);
  const patch = diffOf(dir, FIX);
  await expect(call("task renew", { task_id }, person("other"))).rejects.toMatchObject({ code: "not_claimed" });
  await expect(call("task submit", { task_id, patch }, person("other"))).rejects.toMatchObject({ code: "not_claimed" });
  const place = folder();
  write(place, { "fix.diff": patch });
  const submitted = await cli(dir, "task", "submit", task_id, "--patch-file", join(place, "fix.diff"), "--json");
  expect(submitted.json().proof.verdict).toBe("pass");
});
