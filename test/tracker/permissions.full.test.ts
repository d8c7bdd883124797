import { generateKeyPairSync, randomUUID } from "node:crypto";
import { expect, test, vi } from "vitest";
import { connectTracker } from "../../src/adapters/sources/index.ts";
import { FEATURES, listPermissions } from "../../src/core/config/permissions.ts";
import { examineForgeFeatures } from "../../src/domain/outward/tracker.ts";
import { parseConfig } from "../../src/system/settings.ts";
import { FORBIDDEN, failure, ok } from "../forges/github/answers.ts";
import { sharedGitea } from "../support/gitea.ts";
import { checkRest } from "../support/github-description.ts";
import { repository } from "../support/repository.ts";
import { openScene } from "./scene.ts";

const signal = new AbortController().signal;
const ALL = [...FEATURES.tracker, ...FEATURES.review];
const ALL_WELL = [expect.stringMatching(/^ok tracker.*who may write/), expect.stringMatching(/^ok review.*statuses/)];

async function doctor(site: object, more: object = { forge: { ...site, review: "forge" } }) {
  const config = parseConfig("test", JSON.stringify({ sources: [site], autonomy: { tracker: "ask" }, ...more }));
  const found = await examineForgeFeatures({ root: "", config }, signal);
  return found.map(({ result, topic, message, cure }) => `${result} ${topic}: ${message} ${cure ?? ""}`.trim());
}
const faultsOf = async (site: object) => (await doctor(site)).filter((line) => !line.startsWith("ok"));

test("on Gitea, the listed scopes are enough, each that is missing is named, and nothing changes", async (context) => {
  const { gitea, site, repo, tokens, api, push, openIssue } = await openScene(context, "gitea");
  await push(repository());
  await openIssue();
  const state = () => Promise.all(["/issues", "/labels", "/issues/comments"].map((path) => api("admin", "GET", path)));
  const before = await state();

  vi.stubEnv("FORGE_ACCESS", await gitea.createToken("bot", listPermissions("gitea", ALL)));
  expect(await doctor(site)).toEqual(ALL_WELL);
  vi.stubEnv("FORGE_ACCESS", await gitea.createToken("bot", ["read:user", "read:repository", "read:issue"]));
  expect(await faultsOf(site)).toEqual([
    `problem tracker: In ${repo}, Hearsay cannot comment on issues; label and close issues. Give the token in FORGE_ACCESS write:issue.`,
    expect.stringMatching(/cannot push branches; set commit statuses.*write:repository\.$/),
    expect.stringMatching(/cannot open and comment on pull requests/),
  ]);
  vi.stubEnv("FORGE_ACCESS", tokens.stranger);
  expect(await faultsOf(site)).toEqual([
    expect.stringMatching(/cannot label and close issues\. Give Hearsay's account write access/),
    expect.stringMatching(/cannot push branches; set commit statuses\. Give Hearsay's account write access/),
  ]);
  expect(await state()).toEqual(before);
});

test("in a Gitea organisation, a team that only reads never passes for one that writes", async (context) => {
  const { url, tokens, api } = await sharedGitea(context);
  const org = `org-${randomUUID().slice(0, 8)}`;
  const admin = (method: string, path: string, body?: object) => api("admin", method, path, body);
  await admin("POST", "/orgs", { username: org });
  await admin("POST", `/orgs/${org}/repos`, { name: "app" });
  async function team(name: string, level: string, member: string) {
    const units_map = { "repo.code": level, "repo.issues": level, "repo.pulls": level };
    const { id } = await admin("POST", `/orgs/${org}/teams`, { name, units_map, includes_all_repositories: true });
    await admin("PUT", `/teams/${id}/members/${member}`);
    return id;
  }
  const site = { kind: "gitea", url, repo: `${org}/app`, token_env: "FORGE_ACCESS" } as const;
  vi.stubEnv("FORGE_ACCESS", tokens.bot);
  const tracker = connectTracker(site, { root: "", env: process.env, signal, sleep: async () => {} });
  const access = () => Promise.all(["owner", "writer", "reporter"].map(tracker.accessOf));

  await admin("PUT", `/repos/${org}/app/collaborators/bot`, { permission: "write" });
  const writers = await team("writers", "write", "writer");
  expect(await access()).toEqual(["admin", "write", "none"]);

  const readers = await team("readers", "read", "reporter");
  expect(await access()).toEqual(["admin", "none", "none"]);
  expect(await doctor(site, {})).toContainEqual(expect.stringMatching(/^note.*Add the account to readers/));
  await admin("PUT", `/teams/${readers}/members/bot`);
  expect([await access(), await doctor(site, {})]).toEqual([["admin", "write", "none"], [ALL_WELL[0]]]);

  await admin("DELETE", `/teams/${readers}/members/bot`);
  await admin("PUT", `/teams/${writers}/members/bot`);
  expect(await access()).toEqual(["admin", "write", "none"]);
  await admin("DELETE", `/teams/${writers}/members/writer`);
  await admin("PUT", `/repos/${org}/app/collaborators/writer`, { permission: "write" });
  expect(await access()).toEqual(["admin", "write", "none"]);

  await admin("POST", `/orgs/${org}/labels`, { name: "triaged", color: "cccccc" });
  await admin("POST", `/repos/${org}/app/issues`, { title: "Bug" });
  await tracker.addLabels(1, [{ name: "triaged", color: "ffffff", description: "" }]);
  expect([(await tracker.readIssue(1)).labels, await admin("GET", `/repos/${org}/app/labels`)]).toEqual([
    ["triaged"],
    [],
  ]);
});

test("on GitHub, what a token's kind does not state is tried", async (context) => {
  const { hub, site, push, openIssue, api } = await openScene(context, "github", () => ({
    "GET /actions/runs": () => ok({ total_count: 0, workflow_runs: [] }),
  }));
  await push(repository());
  const writes = () => hub.requests.splice(0).filter((line) => !line.startsWith("GET"));
  expect([await doctor(site), writes()]).toEqual([ALL_WELL, []]);
  const notesFor = async (...owners) => (await doctor(site, { owners })).filter((line) => /^note owners/.test(line));
  expect(await notesFor("ada@example.test", "Ada Lin")).toHaveLength(1);
  expect(await notesFor("ada@example.test", "@ada")).toEqual([]);
  hub.scopes = "read:org";
  expect(await faultsOf(site)).toEqual(Array(2).fill(expect.stringMatching(/^problem.*the scope public_repo/)));
  hub.mayWrite = false;
  expect(await faultsOf(site)).toEqual(Array(2).fill(expect.stringContaining("Give bot write access")));

  Object.assign(hub, { scopes: undefined, mayWrite: true });
  hub.intercept = ({ url }) => url.pathname.includes("/statuses/") && failure(422, "No commit found for SHA");
  expect(await faultsOf(site)).toEqual(Array(2).fill(expect.stringMatching(/^note.*none to try it on/)));
  await openIssue();
  await api("admin", "POST", "/pulls", { title: "Typo", head: "main", base: "main" });
  expect(await doctor(site)).toEqual(ALL_WELL);
  checkRest(
    context,
    hub.exchanges.filter(({ answer }) => answer.status !== 422),
  );
  hub.intercept = ({ method, url }) => (method !== "GET" || /actions|permission|\.git/.test(url.pathname)) && FORBIDDEN;
  const cures = (await faultsOf(site)).map((line) => /FORGE_ACCESS (.*)\.$/.exec(line)[1]);
  expect([...new Set(cures), "Checks (read)"].sort()).toEqual(listPermissions("github", ALL).sort());

  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  vi.stubEnv("GITHUB_APP_PRIVATE_KEY", privateKey.export({ type: "pkcs1", format: "pem" }));
  Object.assign(hub, { intercept: undefined, appKey: publicKey });
  expect(await faultsOf({ ...site, app: { id: 1, installation_id: 7 } })).toEqual([
    "problem review: In acme/slugs, Hearsay cannot set commit statuses. Give the App 1 Commit statuses (write).",
  ]);
});

test("nothing is asked while both are off, and a tracker needs a source", async () => {
  const feed = { kind: "feed", url: "http://127.0.0.1:9/feed" };
  expect(await doctor({ kind: "gitea", url: "http://127.0.0.1:9", repo: "a/b" }, { autonomy: {} })).toEqual([]);
  expect(await doctor(feed, {})).toEqual([expect.stringMatching(/^problem tracker.*no source/)]);
  expect(await doctor(feed, { tracker: { repo: "a/b" } })).toEqual([expect.stringMatching(/tracker\.repo is a\/b/)]);
});
