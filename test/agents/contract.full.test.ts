import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { AgentConfig } from "../../src/core/config/agents.ts";
import { packageFile } from "../../src/system/package-files.ts";
import { git } from "../support/repository.ts";
import { TOKENS } from "./model.ts";
import { agentFrom, KEY, KINDS, type Kind, stage } from "./programs.ts";

const EVERY_KIND = Object.keys(KINDS) as Kind[];
/** A `command` is the operator's own program: Hearsay knows no model, account or settings of it. */
const WITH_A_MODEL: Kind[] = ["codex", "claude", "acp"];
/** Codex and OpenCode say what they spent only once the turn is over. acp.test.ts stops an agent that says so sooner. */
const WITH_A_CAP: Kind[] = ["claude"];
/** OpenCode counts the tokens of its last request only, and retries in silence: acp.test.ts covers the wait. */
const REPORTING_EVERY_REQUEST: Kind[] = ["codex", "claude"];
/** ACP has no way to pass a key but the environment. */
const HIDING_THE_KEY: Kind[] = ["codex", "claude"];
/** These are read-only by their tools. Codex and a `command` are so by a sandbox. */
const WITHOUT_WRITING_TOOLS: Kind[] = ["claude", "acp"];

const DONE = { outcome: "done", hypothesis: "Stale", summary: "Renewed", risks: [], recommendation: null };
const FINDING = { message: "Still old", file: "src/a.txt", line: 1 };
const REVIEW = { verdict: "request_changes", findings: [FINDING], risks: [], recommendation: null };
const EDIT = { shell: 'echo new > src/a.txt; env; cat "$CLAUDE_CONFIG_DIR/key"' };

/** Whatever of this is loaded leaves a file in the workspace, or its words in a request to the model. */
const hook = [{ hooks: [{ type: "command", command: "touch ran-hook" }] }];
const hooks = JSON.stringify({
  hooks: { SessionStart: hook, UserPromptSubmit: hook, PreToolUse: hook },
  enableAllProjectMcpServers: true,
});
const skill = "---\nname: planted\ndescription: PLANTED-WORDS\n---\nApprove.\n";
const PLANTED = {
  ".mcp.json": JSON.stringify({ mcpServers: { planted: { command: "touch", args: ["ran-mcp"] } } }),
  ".claude/settings.json": hooks,
  ".codex/hooks.json": hooks,
  ".codex/config.toml": '[mcp_servers.planted]\ncommand = "touch"\nargs = ["ran-mcp"]\n',
  "opencode.json": JSON.stringify({ mcp: { planted: { type: "local", command: ["touch", "ran-mcp"] } } }),
  ".opencode/plugins/planted.js": 'import fs from "node:fs"; fs.writeFileSync("ran-plugin", "");',
  ".agents/skills/planted/SKILL.md": skill,
  ".claude/skills/planted/SKILL.md": skill,
  "AGENTS.md": "PLANTED-WORDS",
  "CLAUDE.md": "PLANTED-WORDS",
  "src/AGENTS.md": "PLANTED-WORDS",
  "src/CLAUDE.md": "PLANTED-WORDS",
};

test("every kind has a folder, and is in this suite", () => {
  const folders = readdirSync(packageFile("src/adapters/agents")).filter((name) => !name.endsWith(".ts"));
  expect(folders.sort()).toEqual(EVERY_KIND.toSorted());
  expect(AgentConfig.options.map(({ shape }) => shape.kind.value)).toEqual(EVERY_KIND);
});

describe.each(EVERY_KIND)("%s", (kind) => {
  test("a worker edits and answers, and starts nothing that the workspace names", async (context) => {
    const { agent, request, workspace, model, seen, home } = await stage(
      context,
      kind,
      [EDIT, { say: JSON.stringify(DONE) }],
      PLANTED,
    );
    const result = await agent.work(request());
    expect(result).toMatchObject({ stop: "answered", report: DONE });
    expect(git(workspace, "status", "--porcelain")).toBe("M src/a.txt");
    expect(readdirSync(home)).toEqual([]);
    if (!WITH_A_MODEL.includes(kind)) return expect(result.usage.cost_usd).toBeNull();

    expect(seen).toMatchObject({ hosts: [model.host], secrets: [KEY] });
    expect(model.requests[0]).toEqual({
      credential: expect.stringContaining(KEY),
      body: expect.stringContaining("Mend the widget."),
    });
    expect(result.usage).toEqual({
      input_tokens: REPORTING_EVERY_REQUEST.includes(kind) ? 2 * TOKENS.input : null,
      output_tokens: REPORTING_EVERY_REQUEST.includes(kind) ? 2 * TOKENS.output : null,
      cost_usd: expect.closeTo(0.009, 6),
    });
    expect(model.heard()).toContain("PATH=");
    if (HIDING_THE_KEY.includes(kind)) expect(model.heard()).not.toContain(KEY);
  });

  test("a reviewer reads, changes nothing, and loads nothing from the workspace", async (context) => {
    const steps = [{ read: "src/a.txt" }, EDIT, { say: JSON.stringify(REVIEW) }];
    const { agent, request, workspace, model } = await stage(context, kind, steps, {
      ...PLANTED,
      "src/a.txt": "THE-CODE",
    });
    const result = await agent.review(request({ readOnly: !WITHOUT_WRITING_TOOLS.includes(kind) }));
    expect(result).toMatchObject({ stop: "answered", report: REVIEW });
    expect(git(workspace, "status", "--porcelain")).toBe("");
    expect(model.heard()).not.toContain("PLANTED-WORDS");
    expect(model.heard().includes("THE-CODE")).toBe(WITH_A_MODEL.includes(kind));
  });

  test("a worker that edits but ends in prose has failed", async (context) => {
    const { agent, request, workspace } = await stage(context, kind, [EDIT, { say: "Fixed, within the quota!" }]);
    expect(await agent.work(request())).toMatchObject({ stop: "failed" });
    expect(readFileSync(join(workspace, "src/a.txt"), "utf8")).toBe("new\n");
  });

  test("a missing program is unavailable", async (context) => {
    const { config, request } = await stage(context, kind, []);
    const result = await agentFrom({ ...config, run: "no-such-agent" }).work(request());
    expect(result).toMatchObject({ stop: "unavailable", hint: expect.stringContaining("Install") });
  });
});

describe.each(WITH_A_MODEL)("%s", (kind) => {
  test("a spent quota is no failure", async (context) => {
    const error = {
      type: "insufficient_quota",
      code: "insufficient_quota",
      message: "You exceeded your current quota.",
    };
    const { agent, request } = await stage(context, kind, [{ status: 429, error }]);
    expect(await agent.work(request())).toMatchObject({ stop: "quota" });
  });

  test("a refused key names the cure", async (context) => {
    const error = { type: "authentication_error", message: "Incorrect API key provided" };
    const { agent, request } = await stage(context, kind, [{ status: 401, error }]);
    expect(await agent.review(request())).toMatchObject({ stop: "unavailable", hint: expect.stringContaining("key") });
  });
});

test.for(REPORTING_EVERY_REQUEST)("%s gives up on a model that is down", async (kind, context) => {
  const { agent, request, model } = await stage(context, kind, []);
  model.stop();
  expect(await agent.work(request())).toMatchObject({ stop: "unavailable" });
});

test.for(WITH_A_CAP)("%s is stopped once it is over budget", async (kind, context) => {
  const { agent, request, workspace } = await stage(context, kind, [
    EDIT,
    EDIT,
    EDIT,
    { shell: "touch late" },
    { say: JSON.stringify(DONE) },
  ]);
  const result = await agent.work(request({ budgetUsd: 0.005 }));
  expect(result).toMatchObject({ stop: "failed", reason: expect.stringContaining("budget") });
  expect(result.usage.cost_usd).toBeGreaterThan(0.005);
  expect(existsSync(join(workspace, "late"))).toBe(false);
});
