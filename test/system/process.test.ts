import fc from "fast-check";
import { expect, test } from "vitest";
import { CappedText } from "../../src/system/capped-text.ts";
import { runProcess, shell, shellQuote } from "../../src/system/process.ts";

const run = (line: string, more = {}) => runProcess({ argv: shell(line), cwd: "/", env: process.env, ...more });

test("tells an exit, a crash, a time-out and a failed start apart", async () => {
  expect(await run("cat; exit 3", { input: "hi" })).toMatchObject({ ending: "exited", exitCode: 3, stdout: "hi" });
  expect((await run("kill -KILL $$")).ending).toBe("crashed");
  expect((await run("sleep 600 & sleep 600", { timeoutMs: 50 })).ending).toBe("timed_out");
  expect((await run("true", { cwd: "/no/such/folder" })).ending).toBe("not_started");
});

test("endless output is capped", async () => {
  const { log } = await run("echo first; yes | head -c 5000000; echo last");
  expect(log).toMatch(/^first\n[y\n]+\[… \d+ characters left out …\][y\n]+last\n$/);
  expect(log.length).toBeLessThan(70_000);
});

test("capped text does not depend on how it was chunked", () => {
  const collect = (chunks: string[]) => {
    const text = new CappedText(20);
    for (const chunk of chunks) text.append(chunk);
    return text.toString();
  };
  fc.assert(
    fc.property(fc.array(fc.string()), (chunks) => collect(chunks) === collect([chunks.join("")])),
    { seed: 1 },
  );
});

test("a quoted word reaches a command unchanged", async () => {
  const words = fc.sample(fc.string({ minLength: 1 }), { seed: 1, numRuns: 200 });
  expect((await run(`printf '%s\\n' ${words.map(shellQuote).join(" ")}`)).stdout).toBe(`${words.join("\n")}\n`);
});
