import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { quotablePhrases } from "../../src/domain/reports/quotation.ts";
import { realProver } from "../../src/verify/proof/prover.ts";
import { realSandbox } from "../support/counterparts.ts";
import { APPROVES, acceptedTask, approvedTask, FIX, FIXED, offers, REPORT, TEST_ONLY } from "../support/loop.ts";
import { commit, folder, git, repository, write } from "../support/repository.ts";

const crashes = { code: "process.exit(7)" };
const once = { attempts: 1 };

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["outside_contract", { "README.md": "Changed\n" }, { triage: { ...once, exclude: ["*.md", "the billing code"] } }],
  ["patch_too_large", { "big.txt": "line\n".repeat(30) }, { config: { budget: { patch_lines: 20 } } }],
  ["secret_in_patch", { "key.txt": `\0${["ghp", "a1B2".repeat(9)].join("_")}` }, {}],
  ["private_text_in_patch", { "notes.txt": "// A TITLE with three words\n// gives a link, with a space" }, {}],
])("%s stops a patch before any of it runs", async (code, files, options) => {
  const { task } = await approvedTask({
    worker: [offers({ ...FIX, ...files })],
    triage: once,
    prover: realProver,
    ...options,
  });
  const { proof, status } = await task();
  expect([status, proof?.reasons.map((reason) => reason.code)]).toEqual(["triaged", [code]]);
  expect(proof?.checks.filter(({ result }) => result !== "not_run")).toEqual([]);
});

test("a patch may repeat words that the product already has, and use a dummy password", async () => {
  const worker = [offers({ ...FIX, "notes.txt": `${REPORT.body}\nconst password = "hunter2";` })];
  const { task } = await approvedTask({ worker, files: { "src/messages.txt": `${REPORT.body}\n` } });
  expect((await task()).status).toBe("release_ready");
});

test("Chinese text is quoted by its characters", () => {
  const report = quotablePhrases("每次重新啟動，深色主題就不見了，又變回淺色");
  expect(quotablePhrases("// 每次重新啟動 深色主題就不見了 又變回").some((phrase) => report.includes(phrase))).toBe(
    true,
  );
  expect(quotablePhrases("深色主題")).toEqual([]);
});

test("an agent's own key reaches neither the store nor a patch", async () => {
  vi.stubEnv("MODEL_KEY", "plain-made-up-value");
  const code = 'console.error(process.env.MODEL_KEY); fs.writeFileSync("k.txt", process.env.MODEL_KEY)';
  const { task } = await approvedTask({
    worker: [{ ...offers(FIX), code }],
    agent: { env: ["MODEL_KEY"] },
    triage: once,
  });
  const view = await task();
  expect(view).toMatchObject({ head: null, attempts: [{ failure: expect.stringContaining("own key") }] });
  expect(JSON.stringify(view)).not.toContain("plain-made-up-value");
});

test("an agent sees only the reports that it is cleared for, and the maintainers' own instructions", async () => {
  const files = {
    "hearsay/prompts/worker.md": "Use tabs.",
    "hearsay/prompts/reviewer.md": "Be harsh.",
    "hearsay/standards.md": "No globals.",
  };
  const { calls } = await approvedTask({ worker: [crashes], agent: { clearance: "public" }, files, triage: once });
  const [input] = calls("worker");
  expect(input.prompt).toMatch(/You are the worker.*Use tabs\..*No globals\..*not cleared for 1 more report/s);
  expect(JSON.stringify(input)).not.toMatch(/three words|Be harsh/);
});

test.each(["task_usd", "daily_usd"])("a run of unknown cost counts in full against budget.%s", async (key) => {
  const { calls, task, clock, run } = await approvedTask({
    worker: [crashes],
    config: { budget: { attempt_usd: 2, [key]: 5 } },
  });
  expect(await task()).toMatchObject({ spent_usd: 4, pending: { waiting: [{ why: expect.stringContaining(key) }] } });
  clock.jump(86_400_000);
  await run();
  expect(calls("worker")).toHaveLength(key === "daily_usd" ? 3 : 2);
});

test("the day's attempts are named before the task's money when both are spent", async () => {
  const budget = { attempt_usd: 2, task_usd: 3, daily_attempts: 1 };
  const { task } = await approvedTask({ worker: [crashes], config: { budget } });
  expect((await task()).pending.waiting).toMatchObject([{ why: expect.stringContaining("daily_attempts") }]);
});

test("a program may say what it cost", async () => {
  const { task } = await approvedTask({ worker: [{ answer: { outcome: "gave_up", cost_usd: 0.5 } }] });
  expect((await task()).spent_usd).toBe(0.5);
});

test("a repair round records its scope, and is run against the earlier round's case", async () => {
  const halfFix = {
    "src/slug.js": FIXED.replace('replaceAll(" "', "replace(/ (?=[a-z]$)/"),
    "test/last.test.js": TEST_ONLY["test/spaces.test.js"].replace('"a b c"), "a-b-c"', '"aa bb c"), "aa bb-c"'),
  };
  const { task, calls } = await approvedTask({ worker: [offers(TEST_ONLY), offers(halfFix)], prover: realProver });
  const { attempts, proof } = await task();
  expect(attempts[0]).toMatchObject({
    files: ["test/spaces.test.js"],
    report: { hypothesis: "Only one space" },
    proof: { verdict: "fail" },
  });
  expect(calls("worker")[1].task.earlier_case).toContain("every space");
  expect(proof?.suspicions.map(({ code }) => code)).toContain("earlier_case_fails");
});

test("a review whose findings point at no line is no review", async () => {
  const invents = { answer: { verdict: "approve", findings: [{ file: "src/slug.js", line: 99, message: "Fine" }] } };
  const { task, call, task_id } = await approvedTask({ reviewer: [invents] });
  expect(await task()).toMatchObject({
    approval: null,
    pending: { retrying: [{ error: expect.stringContaining("src/slug.js:99") }] },
  });
  const byHand = call("task review", { task_id, verdict: "request_changes", finding: ["src/other.js:1: No"] });
  await expect(byHand).rejects.toMatchObject({ code: "unknown_place" });
});

test("without a sandbox, agents wait", async () => {
  const { run, calls } = await acceptedTask({ config: { sandbox: "auto" } });
  const bin = folder();
  git(bin, "-c", 'alias.link=!ln -s "$(git --exec-path)/git" .', "link");
  vi.stubEnv("PATH", bin);
  expect((await run()).waiting).toMatchObject([{ why: expect.stringContaining("no sandbox") }]);
  expect(calls("worker")).toEqual([]);
});

test("without a sandbox, an agent's patch from another machine is not tried on the target", async () => {
  const { dir, config, merge } = await approvedTask();
  commit(dir, { "README.md": "More\n" });
  write(dir, { "hearsay.yaml": JSON.stringify({ ...config, sandbox: "auto" }) });
  const bin = folder();
  git(bin, "-c", 'alias.link=!ln -s "$(git --exec-path)/git" .', "link");
  vi.stubEnv("PATH", bin);
  await expect(merge()).rejects.toMatchObject({ code: "no_sandbox" });
});

test("in the sandbox, no hook that a worker plants is run, and the reviewer cannot write", async (context) => {
  const trap = join(folder(), "ran");
  const plants = `const { execSync } = require("node:child_process");
    execSync("git init -q vendor && git -C vendor fetch -q ../sub.bundle main && git -C vendor checkout -q FETCH_HEAD");
    for (const gitDir of [".git", "vendor/.git"]) {
      fs.mkdirSync(gitDir + "/hooks", { recursive: true });
      for (const hook of ["pre-commit", "post-checkout", "post-index-change"]) fs.writeFileSync(gitDir + "/hooks/" + hook, "touch ${trap}", { mode: 0o755 });
      fs.appendFileSync(gitDir + "/config", "[core]\\nfsmonitor = touch ${trap}\\n");
    }`;
  const tampers = 'try { fs.writeFileSync("src/slug.js", ""); process.exit(9); } catch {}';
  const loop = await acceptedTask({
    prover: realProver,
    worker: [{ ...offers(FIX), code: plants }],
    reviewer: [{ ...APPROVES, code: tampers }],
    config: { sandbox: "auto" },
  });
  const { name } = await realSandbox(context, loop.dir);
  git(repository({ a: "a" }), "bundle", "create", "--quiet", join(loop.dir, "sub.bundle"), "main");
  git(loop.dir, "clone", "--quiet", "--branch=main", "sub.bundle", "vendor");
  commit(loop.dir, {});

  await loop.run();
  expect(await loop.task()).toMatchObject({
    status: "release_ready",
    agent_runs: [{ sandbox: name }, { sandbox: name }],
  });
  expect(existsSync(trap)).toBe(false);
});
