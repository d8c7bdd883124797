import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { testProject } from "../support/project.ts";

test("a sentence model decides what the words cannot, and never sees text that it is not cleared for", async () => {
  const asked: string[] = [];
  const server = createServer(async (request, response) => {
    const { input } = (await json(request)) as { input: string[] };
    asked.push(...input);
    const data = input.map((text, index) => ({
      index,
      embedding: /purple|mauve/.test(text) ? [1, 0, 0.1, 0, 0, 0, 0, 0] : [0, 1, 0.1, 0, 0, 0, 0, 0],
    }));
    response.setHeader("content-type", "application/json").end(JSON.stringify({ data }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const project = testProject({ embeddings: { base_url: url, model: "stand-in" } });
  const row = (title: string, kind?: string) => ({ source_id: title, title, body: "Pane", kind, visibility: "public" });
  const taught = Array.from({ length: 60 }, (_, n) => [
    row(`purple ${n}`, "bug_candidate"),
    row(`wider ${n}`, "feature_request"),
  ]);
  await project.importRows([
    ...taught.flat(),
    row("mauve"),
    row("taller"),
    { ...row("hidden"), visibility: "private" },
  ]);
  const [mauve, taller] = (await project.call("signal list", {})).slice(-3);
  expect([mauve.kind, taller.kind]).toEqual(["bug_candidate", "feature_request"]);
  expect(asked.join()).not.toContain("hidden");
});
