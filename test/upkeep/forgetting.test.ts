import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eraseSignals } from "../../src/store/signals/erase.ts";
import { testProject } from "../support/project.ts";
import { findTraces } from "../support/traces.ts";
import { newFile, ON_SQLITE } from "./support.ts";

const WORDS = "I work at the marzipan factory by the northern harbour.";
const AT = { source: "forum", source_scope: "help" };
const OWN = { ...AT, source_id: "1", author: "user-zq7wombatling", title: "The total is wrong", body: WORDS };
const ROWS = [
  OWN,
  { ...AT, source_id: "2", thread: "1", author: "user-b", body: `> ${WORDS}\n\nSame here` },
  { ...AT, source_id: "3", author: "user-c", body: "Login hangs, as @user-zq7wombatling knows" },
];
const TRACES = /zq7wombatling|marzipan|xylophone/;

async function backedUp(options = {}) {
  const project = testProject({}, {}, options);
  const file = newFile();
  await project.importRows(ROWS);
  await project.call("backup", { file });
  return { ...project, file };
}

test("a restore brings back no forgotten words, and the copies that it keeps lose them too", async () => {
  const project = await backedUp();
  const { call, file } = project;
  const later = newFile();
  await project.importRows([{ ...OWN, source_id: "4", body: "My xylophone invoices are gone" }]);
  await call("backup", { file: later });
  const { kept } = await call("restore", { file });
  await call("signal forget", { author: OWN.author });
  expect(await findTraces(project, TRACES)).toEqual([]);

  expect(await call("restore", { file: later })).toMatchObject({ erased: 2, forgotten_known: true });
  expect(await findTraces(project, TRACES)).toEqual([]);
  expect(await call("restore", { file: String(kept) })).toMatchObject({ records: { signals: 4 } });
});

test("a signal that a backup never held stays out, and a post that was deleted since stays erased", async () => {
  const project = await backedUp();
  const short = { ...AT, source_id: "5", author: "user-d", body: "xylophone" };
  await project.importRows([short]);
  const signal_ids = (await project.call("signal list", {})).slice(-1).map(({ signal_id }) => signal_id);
  await project.call("signal forget", { signal_ids });
  await eraseSignals((await project.session().project()).store.db, AT, ["3"]);
  expect(await project.call("restore", { file: project.file })).toMatchObject({ erased: 1 });
  expect(await project.importRows([short])).toMatchObject({ created: 0 });
  expect(JSON.stringify(await project.call("signal list", {}))).not.toMatch(/xylophone|Login hangs/);
  expect(await project.importRows([{ ...short, author: "user-e", body: "Mine" }])).toMatchObject({ created: 1 });
});

test("what was forgotten outlives the store and the data folder", async () => {
  const project = await backedUp(ON_SQLITE);
  const { call, dir, file } = project;
  await call("signal forget", { author: OWN.author });
  rmSync(join(dir, ".hearsay"), { recursive: true });
  expect(await call("restore", { file })).toMatchObject({ erased: 1, forgotten_known: true });
  expect(await findTraces(project, TRACES)).toEqual([]);

  rmSync(join(dir, ".hearsay"), { recursive: true });
  await call("import", { files: [file] });
  expect(await findTraces(project, TRACES)).toEqual([]);

  rmSync(join(dir, ".git/hearsay-forgotten.json"));
  writeFileSync(join(dir, ".hearsay/hearsay.db"), "no database at all");
  const { kept, erased } = await call("restore", { file });
  expect(erased).toBe(1);
  expect(await call("signal forget", { author: OWN.author })).toMatchObject({ unreached: [kept] });

  writeFileSync(join(dir, ".hearsay/forgotten.json"), "{");
  await expect(call("restore", { file })).rejects.toMatchObject({ code: "unreadable_file" });
  expect(await testProject().call("restore", { file })).toMatchObject({ erased: 0, forgotten_known: false });
});
