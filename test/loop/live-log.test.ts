import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LiveLog } from "../../src/domain/agents/live-log.ts";
import { redact } from "../../src/system/redaction/index.ts";
import { acceptedTask, FIX, offers } from "../support/loop.ts";
import { folder, write } from "../support/repository.ts";

const TOKEN = `ghp_${"Zq7Zq8".repeat(6)}`;
const OWN_KEY = "ZqZq-one\nZqZq-two\nZqZq-three";

function liveLog() {
  const saved: string[] = [];
  const scrub = (text: string) => redact(text.replaceAll(OWN_KEY, "[key]"));
  return { saved, live: new LiveLog({ secrets: [OWN_KEY], scrub, save: async (log) => saved.push(log) }) };
}

test("no part of a secret is saved, wherever chunks end and whatever the other stream says", async () => {
  const output = `using ${TOKEN} now\nkey ${OWN_KEY} read\ndone\n`;
  const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 });
  const property = fc.asyncProperty(sizes, async (lengths) => {
    const { saved, live } = liveLog();
    for (let at = 0, turn = 0; at < output.length; turn++) {
      const end = at + (lengths[turn % lengths.length] ?? 1);
      live.append(output.slice(at, end), "stdout");
      live.append("warning\n", "stderr");
      await live.flush();
      at = end;
    }
    await live.stop();
    expect(saved.join()).not.toMatch(/Zq|ghp_/);
    expect(saved.at(-1)?.replaceAll("warning\n", "")).toBe(
      "using [redacted: GitHub token] now\nkey [key] read\ndone\n",
    );
  });
  await fc.assert(property, { seed: 8, numRuns: 25 });
});

test("a long log keeps its end, and not the rest of a key whose start was cut off", async () => {
  const { saved, live } = liveLog();
  const body = `${"Zq7a".repeat(16)}\n`.repeat(50);
  live.append(`-----BEGIN ${"PRIVATE"} KEY-----\n${body}-----END PRIVATE KEY-----\n`, "stdout");
  for (let line = 0; line < 60; line++) {
    live.append(`${"and so on ".repeat(100)}${line}\n`, "stdout");
    if (line > 42) await live.flush();
  }
  await live.stop();
  expect(saved.join()).not.toContain("Zq");
  expect(saved.at(-1)).toMatch(/^\[… earlier output left out …\]\n.{20000,33000} 59\n$/s);
});

test("a task shows its agent's log while the agent runs, and offers only to cancel", async () => {
  const gate = folder();
  const code = `console.error("Reading ${TOKEN}"); while (!fs.existsSync(${JSON.stringify(join(gate, "go"))})) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);`;
  const loop = await acceptedTask({ worker: [{ ...offers(FIX), code }], reviewer: null });
  const running = loop.run();
  await expect
    .poll(async () => (await loop.task()).agent_runs[0], { timeout: 30_000, interval: 300 })
    .toMatchObject({ stop: null, log: "Reading [redacted: GitHub token]\n" });
  expect((await loop.task()).actions).toEqual([{ name: "cancel", permission: "decide" }]);
  write(gate, { go: "" });
  await running;
  const { agent_runs, actions } = await loop.task();
  expect(agent_runs[0]?.log).toContain('"outcome":"done"');
  expect(actions.map(({ name }) => name)).toEqual(["approve", "request_changes", "cancel"]);
});
