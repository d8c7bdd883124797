import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { realProver } from "../../src/verify/proof/prover.ts";
import { realSandbox } from "../support/counterparts.ts";
import { approvedTask, FIX } from "../support/loop.ts";
import { folder, write } from "../support/repository.ts";
import { scriptedModel } from "./model.ts";
import { agentFrom, KEY, KINDS, newUser, stage } from "./programs.ts";

const DONE = { say: 'All mended.\n\n```json\n{\n  "outcome": "done"\n}\n```' };
const NEXT_YEAR = Date.now() + 365 * 86_400_000;
const jwt = (claims: object) =>
  [{ alg: "none" }, claims, "x"].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");

test("a task goes through `run` in the sandbox, with Codex as worker and Claude Code as reviewer", async (context) => {
  newUser();
  await realSandbox(context, folder());
  const edits = Object.entries(FIX).map(([name, text]) => ({ shell: `cat > ${name} <<'END'\n${text}END` }));
  const worker = await scriptedModel([...edits, DONE]);
  const reviewer = await scriptedModel([
    { read: "src/slug.js" },
    { say: '{"verdict":"approve","findings":[],"risks":[],"recommendation":null}' },
  ]);
  const agents = { worker: KINDS.codex(context, worker), reviewer: KINDS.claude(context, reviewer) };
  const { task } = await approvedTask({ prover: realProver, config: { agents, sandbox: "auto" } });
  expect(await task()).toMatchObject({ status: "release_ready", proof: { verdict: "pass" } });
  expect([worker.requests.length, reviewer.requests.length]).toEqual([3, 2]);
});

test("Codex edits with its patch tool, and takes its usual key", async (context) => {
  const patch = "apply_patch <<'END'\n*** Begin Patch\n*** Update File: src/a.txt\n@@\n-old\n+new\n*** End Patch\nEND";
  const { config, request, model, seen, workspace } = await stage(context, "codex", [
    { shell: `env && ${patch}` },
    DONE,
  ]);
  vi.stubEnv("OPENAI_API_KEY", KEY);
  vi.stubEnv("MODEL_PASS", undefined);
  const agent = agentFrom({
    kind: "codex",
    model: "scripted",
    run: `f() { ${config.run} "$@" -c openai_base_url=${model.url}/v1; }; f`,
  });
  expect(await agent.work(request())).toMatchObject({ stop: "answered", usage: { cost_usd: null } });
  expect(readFileSync(join(workspace, "src/a.txt"), "utf8")).toBe("new\n");
  expect([seen.hosts, model.requests[0]?.credential]).toEqual([["api.openai.com"], `Bearer ${KEY}`]);
  expect(model.heard()).not.toContain(KEY);
});

test("Codex signs in with a key that it has stored, and may reach the host that takes it", async (context) => {
  const { config, request, model, home, seen } = await stage(context, "codex", [DONE]);
  write(home, { ".codex/auth.json": JSON.stringify({ auth_mode: "apikey", OPENAI_API_KEY: KEY }) });
  const run = `f() { ${config.run} "$@" -c openai_base_url=${model.url}/v1; }; f`;
  expect(await agentFrom({ kind: "codex", model: "scripted", run }).work(request())).toMatchObject({
    stop: "answered",
  });
  expect(model.requests[0]?.credential).toBe(`Bearer ${KEY}`);
  expect(seen).toMatchObject({
    hosts: expect.arrayContaining(["api.openai.com"]),
    secrets: expect.arrayContaining([KEY]),
  });
});

test("Codex signs in with a subscription, and says when its limit resets", async (context) => {
  const resets_at = Math.round(Date.now() / 60_000) * 60 + 3 * 86_400;
  const limit = { status: 429, error: { type: "usage_limit_reached", plan_type: "plus", resets_at } };
  const { config, request, model, home, seen } = await stage(context, "codex", [limit]);
  const token = jwt({ exp: Math.round(NEXT_YEAR / 1000) });
  const tokens = { id_token: jwt({}), access_token: token, refresh_token: KEY, account_id: "account" };
  write(home, { ".codex/auth.json": JSON.stringify({ tokens, last_refresh: new Date().toISOString() }) });
  const redirect = `-c openai_base_url=${model.url}/v1 -c chatgpt_base_url=${model.url} -c features.enable_request_compression=false`;
  const agent = agentFrom({ kind: "codex", model: "scripted", run: `f() { ${config.run} "$@" ${redirect}; }; f` });

  const resumeAt = new Date((resets_at + 60) * 1000).toISOString();
  expect(await agent.work(request())).toMatchObject({ stop: "quota", resumeAt });
  expect(model.requests[0]?.credential).toBe(`Bearer ${token}`);
  expect(seen.secrets).toEqual(expect.arrayContaining([token, KEY]));
  expect(readdirSync(home, { recursive: true })).toEqual([".codex", ".codex/auth.json"]);
});

test.for(["file", "token"])(
  "Claude Code signs in with a subscription's %s, and says when its limit resets",
  async (form, context) => {
    const reset = Math.round(Date.now() / 1000) + 7200;
    const headers = {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": String(reset),
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
    };
    const limit = { status: 429, headers, error: { type: "rate_limit_error", message: "Limit reached" } };
    const { config, request, model, home } = await stage(context, "claude", [limit]);
    const accessToken = ["sk", "ant", "oat01", KEY].join("-");
    const claudeAiOauth = {
      accessToken,
      refreshToken: KEY,
      expiresAt: NEXT_YEAR,
      scopes: ["user:inference"],
      subscriptionType: "pro",
    };
    if (form === "token") vi.stubEnv("CLAUDE_CODE_OAUTH_TOKEN", accessToken);
    else write(home, { ".claude/.credentials.json": JSON.stringify({ claudeAiOauth }) });

    const agent = agentFrom({ kind: "claude", run: `ANTHROPIC_BASE_URL=${model.url} ${config.run}` });
    expect(await agent.work(request())).toMatchObject({
      stop: "quota",
      resumeAt: new Date(reset * 1000).toISOString(),
    });
    expect(model.requests[0]?.credential).toBe(`Bearer ${accessToken}`);
  },
);

test("OpenCode signs in with the login file that the config names", async (context) => {
  const { config, request, model, home } = await stage(context, "acp", [DONE]);
  const login = ".local/share/opencode/auth.json";
  write(home, { [login]: JSON.stringify({ scripted: { type: "api", key: KEY } }) });
  const run = config.run.replace(',"apiKey":"{env:MODEL_PASS}"', "");
  const agent = agentFrom({ ...config, run, env: [], login_files: [`~/${login}`] });
  expect(await agent.work(request())).toMatchObject({ stop: "answered" });
  expect(model.requests[0]?.credential).toBe(`Bearer ${KEY}`);
  expect(readdirSync(join(home, ".local/share/opencode"))).toEqual(["auth.json"]);
});
