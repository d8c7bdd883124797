import { expect, test } from "vitest";
import { modelSpendToday } from "../../src/domain/budget.ts";
import { modelClearance, modelObstacle } from "../../src/domain/models/access.ts";
import { eraseSignals } from "../../src/store/signals/erase.ts";
import { namedCredentials } from "../../src/system/environment.ts";
import { parseConfig } from "../../src/system/settings.ts";
import { modelServer, RawResponse } from "../support/model-server.ts";
import { GLAD, gate } from "./support.ts";

const MINUTE = 60_000;

test("text goes only to a model that is approved and cleared for it", async () => {
  const server = await modelServer(() => GLAD);
  const unlisted = await gate(server.config, { approved: ["anthropic/*"] });
  expect(await unlisted.ask("a")).toMatchObject({
    outcome: "unavailable",
    reason: expect.stringContaining("approved"),
  });
  expect(modelClearance(unlisted.project, "triage")).toBeUndefined();
  const listed = await gate(
    { ...server.config, model: "lab/small", clearance: "internal" },
    { approved: ["openai-compatible/*"] },
  );
  expect(await listed.ask("b", { visibility: "private" })).toMatchObject({ outcome: "not_cleared" });
  expect(await listed.ask("c", { visibility: "internal" })).toMatchObject({ outcome: "answered" });
  expect(await listed.ask("d".repeat(500_000))).toMatchObject({ outcome: "invalid" });
  expect(server.asked.map(({ data }) => data)).toEqual(["c"]);
});

test.each(["after", "during", "just before"])(
  "an answer is cached until its signal is erased, %s the call",
  async (when) => {
    const server = await modelServer(async () => {
      if (when === "during") await erase();
      return GLAD;
    });
    const { ask, project, importRows, call } = await gate(server.config);
    const scope = { source: "forum", source_scope: "help" };
    const erase = () => project.store.transaction((tx) => eraseSignals(tx, scope, ["1"]));
    await importRows([{ ...scope, source_id: "1", body: "It crashes." }]);
    const signal_ids = (await call("signal list", {})).map(({ signal_id }) => signal_id);
    if (when === "just before") await erase();
    expect(await ask("a", { signal_ids })).toMatchObject({ cost_usd: 0.002 });
    if (when === "after") expect(await ask("a", { signal_ids })).toMatchObject({ answer: GLAD, cost_usd: 0 });
    await erase();
    const calls = await project.store.db.selectFrom("model_calls").select(["answer_text", "cost_usd"]).execute();
    expect(calls).toEqual([{ answer_text: null, cost_usd: 0.002 }]);
  },
);

test("calls of unknown cost, made at once, stay under the cap, which lifts at the project's midnight", async () => {
  const server = await modelServer(() => GLAD);
  const model = { ...server.config, prices: undefined, call_usd: 0.4 };
  const { ask, project, clock } = await gate(model, { daily_usd: 1 }, { project: { timezone: "Asia/Taipei" } });
  const outcomes = (await Promise.all([1, 2, 3, 4].map((data) => ask(data)))).map(({ outcome }) => outcome);
  expect(outcomes.sort()).toEqual(["answered", "answered", "capped", "capped"]);
  expect(await modelSpendToday(project)).toEqual({ usd: 0.8, calls: 2, estimated_calls: 2 });
  clock.jump(419 * MINUTE);
  expect(await modelObstacle(project, "triage")).toMatchObject({ outcome: "capped" });
  clock.jump(MINUTE);
  expect(await ask(5)).toMatchObject({ outcome: "answered" });
});

test("three failures open the circuit, a failed trial doubles the rest, and an answer closes it", async () => {
  let isDown = true;
  const server = await modelServer(() => (isDown ? new RawResponse({ status: 429 }) : GLAD));
  const { ask, project, clock, call } = await gate(server.config, {}, { sandbox: "none" });
  const callsAfter = async (minutes: number) => {
    clock.jump(minutes * MINUTE);
    await ask(server.asked.length);
    return server.asked.length;
  };
  for (const expected of [1, 2, 3, 3]) expect(await callsAfter(0)).toBe(expected);
  const finding = { topic: "models.triage", result: "problem", message: expect.stringContaining("HTTP 429") };
  expect((await call("doctor", {})).checks).toContainEqual(expect.objectContaining(finding));
  expect([await callsAfter(5), await callsAfter(9)]).toEqual([4, 4]);
  isDown = false;
  expect([await callsAfter(1), await callsAfter(0)]).toEqual([5, 6]);
  expect(await modelSpendToday(project)).toMatchObject({ usd: 0.004 });
});

test("a model that keeps answering nonsense is paid for, and then rested", async () => {
  const server = await modelServer(() => ({ mood: "odd" }));
  const { ask, project } = await gate(server.config);
  for (let tries = 0; tries < 6; tries++) expect(await ask("a")).toMatchObject({ outcome: "invalid" });
  expect(await ask("a")).toMatchObject({ outcome: "unavailable" });
  expect(await modelSpendToday(project)).toMatchObject({ usd: 0.012 });
});

test("a missing key is named before any call, and a model's key is kept from other programs", async () => {
  const server = await modelServer(() => GLAD);
  const { ask, project } = await gate({ ...server.config, api_key_env: "UNSET_MODEL_PASS" });
  expect(await ask("a")).toEqual({ outcome: "unavailable", reason: "models.triage: UNSET_MODEL_PASS is not set" });
  expect(namedCredentials(project.config, true)).toContain("UNSET_MODEL_PASS");
});

test.each([
  [{ provider: "gemini", model: "m" }, /models\.screen\.provider.*anthropic/],
  [{ provider: "openai", model: "m", timeout: "6m" }, /at most 5m/],
  [{ model: "m" }, /a provider and a model/],
  [{ provider: "local", model: "m", base_url: "https://models.example" }, /on this machine/],
  [{ provider: "openai", model: "m", api_key_env: "sk-123" }, /not its value/],
])("the config %j is refused", (screen, message) => {
  expect(() => parseConfig("hearsay.yaml", JSON.stringify({ models: { screen } }))).toThrow(message);
});
