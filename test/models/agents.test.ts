import { expect, test } from "vitest";
import { shellQuote } from "../../src/system/process.ts";
import { realSandbox } from "../support/counterparts.ts";
import { folder } from "../support/repository.ts";
import { GLAD, gate, Mood } from "./support.ts";

test("a command reads the question on stdin, in a sandbox that hides the project", async (context) => {
  await realSandbox(context, folder());
  const script = `const fs = require("fs"), { role, task } = JSON.parse(fs.readFileSync(0, "utf8"));
    const isSound = role === "triage" && task.schema.required[0] === "mood" && !fs.existsSync(task.data);
    console.log(JSON.stringify({ mood: isSound ? "glad" : "cross", cost_usd: 0.01 }));`;
  const { ask, dir } = await gate({ kind: "command", run: `node -e ${shellQuote(script)}` });
  const asked = await ask(`${dir}/hearsay.yaml`, { visibility: "private", schema: Mood.strict() });
  expect(asked).toEqual({ outcome: "answered", answer: GLAD, model: "command", cost_usd: 0.01 });
});

test("a command that fails is unavailable, and says why", async () => {
  const { ask } = await gate({ kind: "command", run: "echo out of order >&2; exit 3" }, {}, { sandbox: "none" });
  expect(await ask("a")).toMatchObject({ outcome: "unavailable", reason: expect.stringContaining("out of order") });
});
