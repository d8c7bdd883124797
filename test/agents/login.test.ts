import { readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { withLogins } from "../../src/adapters/agents/login.ts";
import { AgentConfig } from "../../src/core/config/agents.ts";
import { folder, write } from "../support/repository.ts";
import { agentFrom, KEY, newUser, plainRequest } from "./programs.ts";

const LOGIN = { tokens: { access_token: "first", refresh_token: "spent", account_id: "mine" }, expiresAt: 1 };
const RENEWED = { tokens: { access_token: "second", refresh_token: "fresh", account_id: "mine" }, expiresAt: 2 };

async function lend(meanwhile: (copy: string, file: string) => void) {
  const file = join(folder(), "auth.json");
  writeFileSync(file, JSON.stringify(LOGIN));
  const { request, seen } = plainRequest();
  const run = async () => meanwhile(join(request.scratch, "a/auth.json"), file);
  const error = await withLogins([{ file, copy: "a/auth.json" }], request, run).catch(String);
  return { login: JSON.parse(readFileSync(file, "utf8")), mode: statSync(file).mode & 0o777, error, ...seen };
}

test("refreshed tokens come back, also from an interrupted run, and nothing else does", async () => {
  const result = await lend((copy) => {
    writeFileSync(
      copy,
      JSON.stringify({ ...RENEWED, tokens: { ...RENEWED.tokens, account_id: "other" }, helper: "sh" }),
    );
    throw new Error("Interrupted");
  });
  expect(result.login).toEqual(RENEWED);
  expect(result).toMatchObject({
    mode: 0o600,
    error: "Error: Interrupted",
    secrets: ["first", "spent", "second", "fresh"],
  });
});

test.each<[string, (copy: string) => void]>([
  ["removed", (copy) => rmSync(copy)],
  ["garbled", (copy) => writeFileSync(copy, "{")],
  ["emptied", (copy) => writeFileSync(copy, '{"tokens":{"access_token":"","refresh_token":null}}')],
  [
    "made a link out of its folder",
    (copy) => {
      const other = join(folder(), "other.json");
      writeFileSync(other, JSON.stringify(RENEWED));
      rmSync(copy);
      symlinkSync(other, copy);
    },
  ],
])("a copy that was %s leaves the user signed in", async (_name, spoil) => {
  expect((await lend(spoil)).login).toEqual(LOGIN);
});

test("a login that the user made meanwhile stands", async () => {
  const { login } = await lend((copy, file) => write("/", { [copy]: JSON.stringify(RENEWED), [file]: '{"new":true}' }));
  expect(login).toEqual({ new: true });
});

test.each([
  ["codex", ".codex/auth.json", "OPENAI_API_KEY", "chatgpt.com", "api.openai.com"],
  ["claude", ".claude/.credentials.json", "ANTHROPIC_API_KEY", "platform.claude.com", "api.anthropic.com"],
])(
  "`kind: %s` alone takes a key, or else the login, which no base_url gets",
  async (kind, file, variable, loginHost, keyHost) => {
    const home = newUser();
    expect(AgentConfig.parse({ kind })).toMatchObject({ run: kind, clearance: "public" });
    async function start(config = {}) {
      const { request, seen } = plainRequest();
      return { ...(await agentFrom({ kind, run: "false", ...config }).work(request)), ...seen };
    }
    expect(await start()).toMatchObject({ stop: "unavailable", hint: expect.stringContaining(variable), hosts: [] });
    write(home, { [file]: JSON.stringify(LOGIN) });
    expect(await start()).toMatchObject({
      hosts: expect.arrayContaining([loginHost]),
      secrets: expect.arrayContaining(["first"]),
    });
    expect(await start({ base_url: "http://localhost:9/v1" })).toMatchObject({
      hosts: ["localhost:9"],
      secrets: ["none"],
    });
    expect(await start({ api_key_env: "UNSET" })).toMatchObject({
      stop: "unavailable",
      hint: "Set UNSET to a valid key.",
    });
    vi.stubEnv(variable, KEY);
    expect(await start()).toMatchObject({ hosts: [keyHost], secrets: [KEY] });
  },
);
