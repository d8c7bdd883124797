import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { quoteEraser } from "../../src/stages/intake/quotes.ts";
import { liftErasure } from "../../src/store/signals/erase.ts";
import { cli } from "../support/cli.ts";
import { type TestProject, testProject } from "../support/project.ts";

const FIRST = {
  source: "forum",
  source_scope: "help",
  source_id: "1",
  source_url: "https://forum.example.com/u/user-zq7/1",
  author: "user-zq7",
  title: "Export crashes in Quokkaville",
  body: "It crashes when my xylophone invoices are exported on Tuesdays.",
  kind: "bug_candidate",
};
const EDITED = { ...FIRST, body: "It crashes when my marzipan ledger is exported at night." };
const ANSWER = { ...FIRST, source_id: "2", source_url: undefined, thread: "1", author: "user-b", title: "" };
const OTHERS = [
  { ...ANSWER, body: `> ${FIRST.body}\n\nSame here, user-zq7.` },
  { ...ANSWER, source_id: "3", thread: "3", body: "Login hangs, as @User-ZQ7 knows" },
];

function storedBytes({ dir }: TestProject): string {
  const files = readdirSync(join(dir, ".hearsay"), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  return files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1").toLowerCase()).join("");
}

test("an author is erased from every byte of the store, and stays so", async () => {
  const project = testProject();
  await project.importRows([FIRST, ...OTHERS]);
  await project.importRows([EDITED]);
  const { cluster_id } = (await project.call("signal list", {}))[0];
  const reason = `User-zq7 says "my marzipan ledger is exported at night", which matters`;
  await project.call("triage", {
    cluster_id,
    decision: "investigate",
    reason,
    question: `About "${FIRST.title}": which OS?`,
  });
  await project.call("triage", {
    cluster_id,
    decision: "accept",
    reason: "Clear",
    acceptance: [`No more: ${FIRST.body}`],
  });
  const traces = ["zq7", "quokkaville", "xylophone", "marzipan"];
  // Another process has the store open, so closing ours does not remove the write-ahead log.
  const { db } = (await project.session().project()).store;
  expect(traces.filter((trace) => storedBytes(project).includes(trace))).toEqual(traces);

  const { status, json } = await cli(project.dir, "signal", "forget", "--author", "User-ZQ7", "--json");
  expect([status, json().forgotten]).toEqual([0, 1]);
  expect(traces.filter((trace) => storedBytes(project).includes(trace))).toEqual([]);
  expect((await db.selectFrom("decisions").select("reason").orderBy("sequence").execute())[0].reason).toBe(
    `[erased] says "[erased]", which matters`,
  );
  expect(await project.call("cluster show", { cluster_id })).toMatchObject({ people: 1, status: "accepted" });

  const again = await project.importRows([FIRST, ...OTHERS, { ...FIRST, source: "chat", body: "More xylophone" }]);
  expect(again).toMatchObject({ created: 0, updated: 0 });
  expect(traces.filter((trace) => storedBytes(project).includes(trace))).toEqual([]);
});

test("a forgotten signal comes back neither from its source nor under another id", async () => {
  const project = testProject();
  await project.importRows([FIRST]);
  const [{ signal_id }] = await project.call("signal list", {});
  await project.call("signal forget", { signal_ids: [signal_id.slice(0, 8)] });
  const { store } = await project.session().project();
  await liftErasure(store.db, { source: "forum", source_scope: "help" }, ["1"]);
  expect(await project.importRows([EDITED, { ...FIRST, source_scope: "renamed" }])).toMatchObject({ unchanged: 2 });
  expect(storedBytes(project)).not.toMatch(/zq7|quokkaville|xylophone|marzipan/);
  expect(await project.call("inbox", {})).toEqual([]);
  expect(await project.importRows([{ ...EDITED, source_id: "9" }])).toMatchObject({ created: 1 });
});

test("--source spares a namesake, a mistake erases nothing, and only an owner may forget", async () => {
  const project = testProject();
  await project.importRows([FIRST, { ...EDITED, source: "github" }]);
  const [{ signal_id }] = await project.call("signal list", {});
  const triager = { id: "agent:triager", roles: ["triager", "collector"] as const };
  await expect(project.call("signal forget", { signal_ids: [signal_id] }, triager)).rejects.toMatchObject({
    code: "forbidden",
  });
  for (const input of [{ signal_ids: [signal_id, "s-none"] }, { author: "nobody" }, { author: "unknown" }])
    await expect(project.call("signal forget", input)).rejects.toMatchObject({ code: "not_found" });
  await expect(project.call("signal forget", {})).rejects.toMatchObject({ code: "invalid_input" });
  expect(await project.call("signal forget", { author: FIRST.author, source: "forum" })).toMatchObject({
    forgotten: 1,
  });
  expect((await project.call("signal list", {})).map(({ author }) => author)).toEqual(["unknown", FIRST.author]);
});

test("a quotation is found through changes of case and punctuation, in Chinese too", () => {
  const erase = quoteEraser(["The export of my tables never ends", "我的帳單匯出之後就不見了"]);
  expect(erase("She wrote: EXPORT of my tables, never ends. The export is slow.")).toBe(
    "She wrote: [erased]. The export is slow.",
  );
  expect(erase("他說帳單匯出之後就壞")).toBe("他說[erased]壞");
});
