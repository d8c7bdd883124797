import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { cli } from "../support/cli.ts";
import { openProject, testProject } from "../support/project.ts";
import { commit, folder, git, repository, write } from "../support/repository.ts";
import { standIn } from "../support/stand-in.ts";

const read = (dir: string, file: string) => readFileSync(join(dir, file), "utf8");

test("init --workflow switches a new config on, contacts nothing, and a clone without the key is refused", async () => {
  const site = await standIn(() => ({ status: 500 }));
  onTestFinished(site.close);
  const dir = repository();
  git(dir, "remote", "add", "origin", `${site.url}/acme/slugs.git`);
  const file = ".gitea/workflows/hearsay.yml";
  expect((await cli(dir, "init", "--workflow")).status).toBe(2);
  expect(existsSync(join(dir, file))).toBe(false);

  vi.stubEnv("HEARSAY_STORE_KEY", "made-up key for these tests");
  const { stdout } = await cli(dir, "init", "--yes", "--workflow");
  for (const words of [file, "openssl rand", "HEARSAY_GITEA_TOKEN", "HEARSAY_SOURCE"]) expect(stdout).toContain(words);
  expect(parse(read(dir, "hearsay.yaml"))).toMatchObject({
    sources: [{ kind: "gitea", url: site.url, repo: "acme/slugs" }],
    forge: { kind: "gitea", review: "forge" },
    autonomy: { tracker: "auto" },
  });
  expect(read(dir, file)).not.toContain("made-up key");
  expect(site.requests).toEqual([]);

  commit(dir, {});
  const clone = folder();
  git(clone, "clone", "--quiet", dir, ".");
  const running = openProject(clone, { databaseUrl: "" }).call("run", { once: true });
  await expect(running).rejects.toMatchObject({ code: "missing_store_key" });
});

test("the workflow passes on the config's secrets, follows the config, and is kept once a person changes it", async () => {
  const forge = { kind: "github", repo: "acme/slugs", api_url: "http://127.0.0.1:9" };
  const config = {
    forge,
    release: { tags: "slugs@[0-9]*" },
    agents: { worker: { kind: "claude", env: ["NPM_TOKEN"] } },
    notices: [{ kind: "slack", url_env: "TEAM_CHAT" }],
  };
  const { dir, call } = testProject(config);
  const init = async () => (await call("init", { workflow: true })).workflow;
  const first = await init();
  expect(first.state).toBe("created");
  const { on, jobs } = parse(read(dir, first.file));
  expect(on.push.tags).toEqual(["slugs@**"]);
  expect(
    Object.keys(jobs.loop.steps.find(({ id }) => id === "loop").env)
      .sort()
      .join(" "),
  ).toBe("ANTHROPIC_API_KEY GITHUB_TOKEN HEARSAY_DATABASE_URL HEARSAY_STORE_KEY NPM_TOKEN TEAM_CHAT");
  expect(JSON.stringify(jobs.prove)).not.toMatch(/secrets\.|token|"write"/i);
  for (const step of Object.values(jobs).flatMap(({ steps }) => steps)) {
    expect(step.run ?? "").not.toContain("${{");
    if (step.uses?.includes("checkout")) expect(step.with).toMatchObject({ ref: "main", "persist-credentials": false });
  }
  expect((await init()).state).toBe("unchanged");

  const withToken = (token_env: string) =>
    write(dir, { "hearsay.yaml": JSON.stringify({ ...config, forge: { ...forge, token_env } }) });
  withToken("BOT_TOKEN");
  expect(await init()).toMatchObject({ state: "updated", permissions: { contents: "read" } });
  appendFileSync(join(dir, first.file), "# Ours\n");
  withToken("OTHER_TOKEN");
  expect(await init()).toMatchObject({ state: "kept", missing: ["OTHER_TOKEN"] });
  expect(read(dir, first.file)).toContain("# Ours");
});

test("on Gitea, the workflow joins those in GitHub's folder, which a folder of Gitea's would hide", async () => {
  const forge = { kind: "gitea", url: "http://127.0.0.1:9", repo: "acme/slugs" };
  const { call } = testProject({ forge }, { ".github/workflows/test.yml": "on: push\n" });
  expect((await call("init", { workflow: true })).workflow.file).toBe(".github/workflows/hearsay.yml");
});

test("a project below the top of its repository gets no workflow, since no forge would find it", async () => {
  const dir = join(repository({ "app/hearsay.yaml": "{}" }), "app");
  await expect(openProject(dir).call("init", { workflow: true })).rejects.toMatchObject({ code: "no_workflow" });
});
