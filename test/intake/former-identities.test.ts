import { expect, test } from "vitest";
import { parseOutput } from "../../src/adapters/sources/command/lines.ts";
import { testProject } from "../support/project.ts";

const plain = { id: 907, title: "Sync fails", description: "It stops with an error", created_at: "2026-05-01" };
const notes = [{ id: 1, body: "Same here" }];
const issue = { ...plain, iid: 7, confidential: false, web_url: "https://gitlab.com/acme/notes/-/issues/7" };

test("an issue that an earlier release stored as a plain row is not stored twice, and gains its notes", async () => {
  const project = testProject();
  await project.importRows([plain, { id: 908, body: "An unrelated row" }]);
  const other = { ...issue, id: 908, iid: 8, web_url: "https://gitlab.com/acme/notes/-/issues/8" };
  expect(await project.importRows([{ ...issue, notes }, other])).toMatchObject({ created: 2, rejected: [] });
  const signals = await project.call("signal list", {});
  expect(signals.map(({ source, source_id, thread }) => `${source} ${source_id} ${thread}`).sort()).toEqual([
    "file 907 907",
    "file 908 908",
    "file note-1 907",
    "gitlab 8 8",
  ]);
});

test("one that was forgotten stays forgotten", async () => {
  const project = testProject();
  await project.importRows([plain]);
  const signals = await project.call("signal list", {});
  await project.call("signal forget", { signal_ids: signals.map(({ signal_id }) => signal_id) });
  expect(await project.importRows([issue])).toMatchObject({ created: 0, updated: 0 });
});

test("a command that prints one keeps its id", () => {
  expect([...parseOutput(JSON.stringify(issue), "own")]).toMatchObject([{ item: { source_id: "907" } }]);
});
