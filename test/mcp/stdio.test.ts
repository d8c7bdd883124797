import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { packageFile } from "../../src/system/package-files.ts";
import { testProject } from "../support/project.ts";

test("a client that closes stdin after its last request still gets every answer", () => {
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "pipe", version: "1" } };
  const input = [
    { id: 1, method: "initialize", params: hello },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "task_list", arguments: {} } },
  ]
    .map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`)
    .join("");
  const output = execFileSync(process.execPath, [packageFile("dist/hearsay.mjs"), "mcp"], {
    cwd: testProject().dir,
    input,
    encoding: "utf8",
  });
  const answers = output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(answers.map(({ id, result }) => [id, result.isError ?? false])).toEqual([
    [1, false],
    [2, false],
  ]);
});
