import { expect, test } from "vitest";
import { realProver } from "../../src/verify/proof/prover.ts";
import { REPORT, verifiedTask } from "../support/loop.ts";
import { newDatabase } from "../support/postgres.ts";
import { openProject, testProject } from "../support/project.ts";
import { findTraces } from "../support/traces.ts";
import { everyRow, newFile, ON_SQLITE, reports } from "./support.ts";

test("every record moves to PostgreSQL, and comes back through an export", async (context) => {
  const databaseUrl = await newDatabase(context);
  const loop = await verifiedTask({ ...ON_SQLITE, prover: realProver, reports: [REPORT, ...reports(2, 14)] });
  const before = await everyRow(loop);
  expect(before.patches).toHaveLength(1);

  expect((await loop.call("migrate", { to: databaseUrl })).records).toMatchObject({ signals: 13, tasks: 1 });
  expect(await everyRow(loop)).toEqual(before);
  const moved = testProject({}, {}, { databaseUrl });
  expect(await everyRow(moved)).toEqual(before);
  await expect(loop.call("migrate", { to: databaseUrl })).rejects.toMatchObject({ code: "store_not_empty" });

  const file = newFile();
  await moved.call("export", { file });
  for (const where of [ON_SQLITE, { databaseUrl: await newDatabase(context) }]) {
    const copy = testProject({}, {}, where);
    expect(await copy.call("import", { files: [file] })).toMatchObject({ created: 13 });
    expect(await everyRow(copy)).toEqual(before);
    await expect(copy.call("import", { files: [file] })).rejects.toMatchObject({ code: "store_not_empty" });
    // New history takes numbers after the copied rows'.
    expect(
      await copy.importRows([{ ...REPORT, source_id: "x", title: "Dark mode", body: "Bug: it resets" }]),
    ).toMatchObject({ created: 1 });
  }
  await moved.importRows(reports(20, 22));
  await moved.call("restore", { file });
  const changing = ["restores", "outbox", "index_state", "leases"];
  expect(await everyRow(moved, changing)).toEqual(await everyRow(loop, changing));
});

test("forgetting moves to PostgreSQL, and reaches the SQLite file that is left behind", async (context) => {
  const databaseUrl = await newDatabase(context);
  const words = "I work at the marzipan factory by the northern harbour.";
  const old = testProject({}, {}, ON_SQLITE);
  await old.importRows([
    { ...REPORT, body: words },
    { ...REPORT, source_id: "4", author: "user-d", body: "My xylophone invoices are gone" },
  ]);
  await old.call("signal forget", { author: REPORT.author });
  await old.call("migrate", { to: databaseUrl });
  const moved = openProject(old.dir, { databaseUrl });
  expect(await moved.importRows([{ source: "mail", body: `She said: ${words}` }])).toMatchObject({ created: 1 });
  await moved.call("signal forget", { author: "user-d" });
  expect(await findTraces(moved, /marzipan|xylophone/)).toEqual([]);
});
