import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import { answerSchema } from "../../src/adapters/agents/roles.ts";
import { describeTool } from "../../src/mcp/catalogue.ts";
import { TOOLS } from "../../src/mcp/tools/index.ts";
import { packageFile } from "../../src/system/package-files.ts";
import { listRefusedPatterns, modelServer } from "../support/model-server.ts";
import { gate } from "./support.ts";

// The schemas for screening, triage and lessons meet the same refusal in `modelServer`, in their own tests.

test("a pattern that providers refuse is not sent, and still holds for the answer", async () => {
  const line = z.string().regex(/^\P{Cc}*$/u);
  const schema = z.object({
    lines: z.array(line.regex(/^(?!-)/)),
    pattern: line.nullable(),
    id: z.string().regex(/^a/),
  });
  const server = await modelServer(({ data }) => ({ lines: [data], pattern: null, id: "a" }));
  const { ask } = await gate({ ...server.config, provider: "openai" });
  expect(await ask("fine", { schema })).toMatchObject({ outcome: "answered" });
  expect(await ask("bell\u0007", { schema })).toMatchObject({ outcome: "invalid" });
  expect(JSON.parse(server.requests[0].body).text.format.schema.properties).toMatchObject({
    lines: { items: expect.not.objectContaining({ allOf: expect.anything() }) },
    id: { pattern: "^a" },
  });
});

test("no MCP tool and no agent's answer has such a pattern", () => {
  const answers = ["worker", "reviewer"].map((role) => JSON.parse(answerSchema(role, {})));
  expect(listRefusedPatterns([TOOLS.map(describeTool), answers])).toEqual([]);
});

test("nothing else makes a schema that a model could be sent", () => {
  const makers = readdirSync(packageFile("src"), { recursive: true, encoding: "utf8" }).filter(
    (file) => file.endsWith(".ts") && readFileSync(packageFile("src", file), "utf8").includes("toJSONSchema("),
  );
  expect(makers.sort()).toEqual(["core/config/shorthand.ts", "core/parse/model-schema.ts", "http/routes.ts"]);
});
