import { expect, test } from "vitest";
import { testProject } from "../support/project.ts";

const post = (source_id: string, thread: string, body: string) => ({
  source: "forum",
  source_scope: "help",
  source_id,
  thread,
  body,
  visibility: "public",
});

test("replies to a security report become private, whether they came before it was read or after", async () => {
  const project = testProject();
  await project.importRows([post("2", "1", "Yes, try number 17."), post("4", "3", "The button is grey for me too.")]);
  await project.importRows([post("1", "1", "Security hole: I can see other users' invoices by changing the id.")]);
  await project.importRows([post("5", "1", "It works with 18 as well.")]);

  const signals = await project.call("signal list", {});
  expect(Object.fromEntries(signals.map(({ source_id, visibility }) => [source_id, visibility]))).toEqual({
    1: "private",
    2: "private",
    4: "public",
    5: "private",
  });
});
