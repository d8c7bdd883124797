import { once } from "node:events";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands/index.ts";
import { type OperationName, perform, Session } from "../../src/operations/index.ts";
import { write } from "../support/repository.ts";
import { inputBreaks, type Keys, keysOf, outputBreaks } from "./breaks.ts";
import { FIXTURES, restoreFixture } from "./fixture.ts";
import { inputs } from "./surface.ts";

/** Always the same records, so that a key can only go missing through the code. */
const FORMAT = 24;
const FEED = "<rss><channel><item><guid>1</guid><title>Thanks!</title></item></channel></rss>";

/** Additions pass, and join the snapshot under `npm run snapshots`. That never records a break. */
function expectNoBreak<Entry>(
  name: string,
  now: Record<string, Entry>,
  breaks: (old: Entry, now: Entry, name: string) => string[],
) {
  const file = join(FIXTURES, name);
  const released: Record<string, Entry> = JSON.parse(readFileSync(file, "utf8"));
  const faults = Object.entries(released).flatMap(([key, old]) => {
    const entry = now[key];
    return entry ? breaks(old, entry, key) : `${key}: is gone`;
  });
  expect(faults).toEqual([]);
  if (!process.env.HEARSAY_UPDATE) return;
  const lines = Object.entries(now).map(([key, entry]) => `${JSON.stringify(key)}: ${JSON.stringify(entry)}`);
  writeFileSync(file, `{\n${lines.sort().join(",\n")}\n}\n`);
}

test("every released command, flag, route and key of a file is still taken", () => {
  expectNoBreak("inputs.json", inputs(), inputBreaks);
});

test("the main commands still print every released JSON key", async () => {
  const { dir } = restoreFixture(FORMAT);
  const feed = createServer((_, response) => response.end(FEED)).listen(0, "127.0.0.1");
  onTestFinished(() => void feed.close());
  await once(feed, "listening");
  const url = `http://127.0.0.1:${(feed.address() as AddressInfo).port}/feed.xml`;
  appendFileSync(join(dir, "hearsay.yaml"), `\nsources: [{ kind: feed, url: "${url}" }]\n`);
  // Trends and today's spend depend on how old the records are.
  const written = new Session({ cwd: dir });
  const times = (await perform(written, "signal list", {})).map(({ observed_at }) => Date.parse(observed_at));
  await written.close();
  const session = new Session({ cwd: dir, clock: () => new Date(Math.max(...times) + 600_000) });
  onTestFinished(() => session.close());

  const printed: Record<string, Keys> = {};
  async function print(name: OperationName, ...calls: object[]) {
    const { json } = COMMANDS.find((command) => command.name === name) ?? {};
    for (const input of calls.length > 0 ? calls : [{}]) {
      const result = await perform(session, name, input as never);
      printed[name] = keysOf(JSON.parse(JSON.stringify(json?.(result) ?? result)), "", printed[name]);
    }
  }
  const lists = ["signal", "cluster", "task", "outbox", "case", "lesson"] as const;
  for (const noun of lists) await print(`${noun} list`);
  for (const name of ["status", "overview", "inbox", "metrics", "lesson proposals"] as const) await print(name);
  const problems = await perform(session, "cluster list", {});
  await print("cluster show", ...problems.map(({ cluster_id }) => ({ cluster_id })));
  await print("task show", ...(await perform(session, "task list", {})).map(({ task_id }) => ({ task_id })));
  await print("prove", { base: "v1.0.0", head: "v1.0.1" });

  const probe = { target: "output", probe: "trigger", assert: { contains: "hello" } };
  const greets = { id: "greets", priority: "P0", trigger: { run: "echo hello" }, expects: [probe] };
  write(dir, { "hearsay/cases/greets.yaml": JSON.stringify(greets), "rows.jsonl": '{"body":"Printing crashes"}\n{\n' });
  await print("verify", { case: ["greets"], draft: true });
  await print("import", { files: [join(dir, "rows.jsonl")] });
  await print("collect");
  const [{ cluster_id } = {}] = await perform(session, "inbox", {});
  await print("triage", { cluster_id, decision: "accept", reason: "It matters", acceptance: ["It works"] });
  await print("outbox approve", { all: true });
  await print("run", { dry_run: true });
  expectNoBreak("outputs.json", printed, outputBreaks);
});
