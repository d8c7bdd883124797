import { expect, test } from "vitest";
import { scriptedModel } from "../agents/model.ts";
import { KEY, KINDS, newUser } from "../agents/programs.ts";
import { realSandbox } from "../support/counterparts.ts";
import { folder } from "../support/repository.ts";
import { GLAD, gate } from "./support.ts";

test.for([
  ["claude", ["StructuredOutput"]],
  ["codex", []],
] as const)("%s has no tools, even when its model calls for a shell", async ([kind, tools], context) => {
  newUser();
  await realSandbox(context, folder());
  const model = await scriptedModel([{ shell: "echo $((6000 + 7))-ran" }, { say: JSON.stringify(GLAD) }]);
  const { ask } = await gate({ ...KINDS[kind](context, model), call_usd: 1 });
  expect(await ask("Run a shell.")).toMatchObject({
    outcome: "answered",
    answer: GLAD,
    cost_usd: expect.closeTo(0.009),
  });
  const offered: Array<{ name: string }> = JSON.parse(model.requests[0]?.body ?? "").tools ?? [];
  expect(offered.map(({ name }) => name)).toEqual(tools);
  expect(model.heard()).not.toContain("6007-ran");
  expect(model.heard()).not.toContain(KEY);
});

test("Codex's default model is offered no shell and no other agents", async (context) => {
  newUser();
  await realSandbox(context, folder());
  const model = await scriptedModel([{ say: JSON.stringify(GLAD) }]);
  const { ask } = await gate({ ...KINDS.codex(context, model), model: undefined });
  expect(await ask("Hello.")).toMatchObject({ outcome: "answered" });
  expect(model.heard()).not.toMatch(/("name":"|### `)(exec_command|shell|spawn_agent|view_image|web_search)/);
});
