import { expect, test } from "vitest";
import { inSnapshot, readTables } from "../../src/store/copy.ts";
import { readLayout } from "../../src/store/layout.ts";
import { testProject } from "../support/project.ts";
import { reports } from "../upkeep/support.ts";

test("a copy is of one instant, and holds up no writer", async () => {
  const project = testProject();
  await project.importRows(reports(0, 30));
  const { store } = await project.session().project();
  const layout = await readLayout();
  let [batches, signals] = [0, 0];
  await inSnapshot(store, async (db) => {
    for await (const { table, rows } of readTables({ db, kind: store.kind, layout })) {
      if (batches++ === 0) await project.importRows(reports(30, 35));
      if (table.name === "signals") signals += rows.length;
    }
  });
  expect([signals, (await project.call("signal list", {})).length]).toEqual([30, 35]);
});
