import { expect, test } from "vitest";
import { testProject } from "../support/project.ts";

/** Rows with no id, and the ids that store format 25 gave them. */
const STORED = [
  ["Login fails. **Password:** Summer2024!", "4371a49e9b15f3e505ab16eaa36a976f"],
  ["The build fails with render_pass=shadow", "aad0c834e15634d33c0dae1dbe6e9ba8"],
  ["Write to jo@example.com, my PIN is 4821", "a6560462de63b4cf4bac41d8e117e4ab"],
];

test("a row with no id gets the id that earlier rules gave it, so that it is not stored twice", async () => {
  const project = testProject();
  await project.importRows(STORED.map(([body]) => ({ source: "forum", body })));
  const signals = await project.call("signal list", {});
  expect(signals.map(({ source_id }) => source_id).sort()).toEqual(STORED.map(([, id]) => id).sort());
  expect(JSON.stringify(signals)).not.toContain("Summer2024");
});

test("a row that was redacted otherwise is an update, but another text is not", async () => {
  const project = testProject();
  await project.importRows([1, 2].map((source_id) => ({ source_id, body: "render_pass=[redacted: secret]" })));
  const counts = await project.importRows([
    { source_id: 1, body: "render_pass=shadow" },
    { source_id: 2, body: "The export is empty" },
  ]);
  expect(counts).toMatchObject({ created: 0, updated: 1, rejected: [expect.anything()] });
});

test("a field's name gives its value away", async () => {
  const project = testProject();
  const evidence = [{ phone: "4155550132", password: "swordfish", step: "checkout" }];
  await project.importRows([{ source_id: 1, body: "Checkout fails", evidence }]);
  const stored = JSON.stringify(await project.call("signal list", {}));
  expect(stored).toContain("checkout");
  expect(stored).not.toMatch(/4155550132|swordfish/);
});
