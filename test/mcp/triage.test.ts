import { expect, test } from "vitest";
import { reportedProblem } from "../support/loop.ts";
import { CONTRACT, honest, PUBLIC } from "../triage/support.ts";
import { BY_MCP, inProcess } from "./support.ts";

async function triaging(config: object, report: object = PUBLIC) {
  const loop = await reportedProblem({ ...BY_MCP, config, reports: [report] });
  const { cluster_id } = loop;
  const agent = await inProcess(loop.dir, "triager");
  const input = async (changes = {}) => ({
    cluster_id,
    answer: { ...honest(await agent.call("triage_brief", { cluster_id })), ...changes },
  });
  return { ...loop, agent, input, status: async () => (await loop.states()).at(-1) };
}

const AUTO = { autonomy: { accept: "auto" } };

test("under ask, the decision waits for a person", async () => {
  const { agent, input, call } = await triaging({});
  const { status, proposal_id } = await agent.call("triage", await input());
  expect([status, await call("task list", {})]).toEqual(["waiting", []]);
  expect((await call("proposal approve", { proposal_id })).assessment.drafted?.model).toBe("mcp:triager");
});

test("under auto, the contract is bound to the delegated paths", async () => {
  const { agent, input, call } = await triaging({ ...AUTO, triage: { paths: ["src/**"] } });
  expect((await agent.call("triage", await input())).settled_by).toBe("mcp:triager");
  expect((await call("task list", {}))[0]?.contract.delegated).toEqual({ paths: ["src/**"] });
});

test.each([
  { risk: "high" },
  { contract: { ...CONTRACT, paths: ["README.md"] } },
  { contract: { ...CONTRACT, attempts: 9 } },
])("a choice beyond the scope is escalated: %#", async (changes) => {
  const { agent, input, status } = await triaging({ ...AUTO, triage: { paths: ["src/**"] } });
  expect((await agent.call("triage", await input(changes))).proposed.overruled).toHaveLength(1);
  expect(await status()).toBe("escalated");
});

test.each([
  ["accept_off", { autonomy: { accept: "off" } }, PUBLIC],
  ["not_delegated", { triage: { kinds: ["feature"] } }, PUBLIC],
  [expect.stringMatching(/^not_(cleared|found)$/), AUTO, { ...PUBLIC, visibility: "private" }],
])("what is not an agent's to decide is refused: %#", async (code, config, report) => {
  const { agent, cluster_id } = await triaging(config, report);
  const answer = honest({ signals: [{ signal_id: "s-1", text: "Bug" }], recorded_runs: [], accepted_elsewhere: [] });
  expect((await agent.refusal("triage", { cluster_id, answer })).code).toEqual(code);
});

test("an invented reproduction is refused, and the daily cap and a dismissal hold", async () => {
  const { agent, input, call, cluster_id } = await triaging({ triage: { daily: 1 } });
  const invented = await input({ reproduced: [{ run: "a-1", behaviour: "It fails" }] });
  expect((await agent.refusal("triage", invented)).code).toBe("invalid_answer");
  const { proposal_id } = await agent.call("triage", await input());
  expect((await agent.refusal("triage", await input())).code).toBe("daily_limit");
  await call("proposal dismiss", { proposal_id });
  expect((await agent.refusal("triage_brief", { cluster_id })).code).toBe("dismissed");
});
