import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type TestContext, vi } from "vitest";
import { type Part, tokenOf } from "../forges/github/server.ts";
import { githubStandIn, REPO, TOKEN } from "../forges/github-stand-in.ts";
import { sharedGitea } from "../support/gitea.ts";
import { type LoopOptions, REPORT, scriptedProject } from "../support/loop.ts";
import { git } from "../support/repository.ts";

export const FORGES = ["github", "gitea"] as const;

/** `bot` is the account of Hearsay's token, which may write. */
const LOGINS = { admin: "owner", writer: "writer", stranger: "reporter", bot: "bot" };
export type Role = keyof typeof LOGINS;

/**
 * One public repository, on the GitHub stand-in or on a real Gitea, and what people do there. To add more, spread it
 * into an object of your own that uses `api`, and give the stand-in the routes that this needs as `parts`.
 */
export async function openScene(context: TestContext, kind: (typeof FORGES)[number], ...parts: Part[]) {
  const forge = kind === "github" ? await onGithub(parts) : await onGitea(context);
  const { apiUrl, repo, tokens, hub } = forge;
  const env = { FORGE_ACCESS: tokens.bot };
  vi.stubEnv("FORGE_ACCESS", tokens.bot);
  /** It serves as a source, and as the forge. */
  const site = { kind, repo, token_env: "FORGE_ACCESS", ...forge.address };

  /** Calls the API below the repository, and gives the answer's JSON. A refusal throws. */
  async function api(role: Role, method: string, path: string, body?: object) {
    const headers = { authorization: `token ${tokens[role]}`, "content-type": "application/json" };
    const response = await fetch(`${apiUrl}/repos/${repo}${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : undefined;
  }
  const listLabels = () => api("admin", "GET", "/labels?per_page=100");
  /** Gitea names a label by its id. */
  async function labelRef(name: string) {
    const label = (await listLabels()).find((each) => each.name === name);
    return kind === "gitea" ? label.id : encodeURIComponent(name);
  }

  const people = {
    /** Returns its number. */
    openIssue: async ({ title = REPORT.title, body = REPORT.body } = {}, role: Role = "stranger"): Promise<number> =>
      (await api(role, "POST", "/issues", { title, body })).number,
    /** On an issue or a pull request. Returns the comment's id. */
    comment: async (role: Role, number: number, body: string): Promise<number> =>
      (await api(role, "POST", `/issues/${number}/comments`, { body })).id,
    /** It waits for the next second, since an edit within the same one does not show. */
    async editComment(role: Role, id: number, body: string) {
      await sleep(1010 - (Date.now() % 1000));
      await api(role, "PATCH", `/issues/comments/${id}`, { body });
    },
    deleteComment: (id: number) => api("admin", "DELETE", `/issues/comments/${id}`),
    /** A label that the repository lacks is created. */
    async addLabel(role: Role, number: number, name: string) {
      if (!(await listLabels()).some((label) => label.name === name))
        await api(role, "POST", "/labels", { name, color: "cccccc" });
      await api(role, "POST", `/issues/${number}/labels`, { labels: [name] });
    },
    removeLabel: async (role: Role, number: number, name: string) =>
      api(role, "DELETE", `/issues/${number}/labels/${await labelRef(name)}`),
    /** From the whole repository. */
    deleteLabel: async (name: string) => api("admin", "DELETE", `/labels/${await labelRef(name)}`),
    /** Gitea takes no reason. */
    close: (role: Role, number: number, state_reason?: "completed" | "not_planned" | "duplicate") =>
      api(role, "PATCH", `/issues/${number}`, { state: "closed", state_reason }),
    reopen: (role: Role, number: number) => api(role, "PATCH", `/issues/${number}`, { state: "open" }),
    lock: (number: number) => api("admin", "PUT", `/issues/${number}/lock`, { lock_reason: "Resolved" }),
    deleteIssue: async (number: number) =>
      hub ? hub.remove(String(number)) : api("admin", "DELETE", `/issues/${number}`),
    /** Tags the head of main. */
    release: async (tag_name: string) =>
      hub
        ? hub.inBare("tag", tag_name, "main")
        : api("admin", "POST", "/releases", { tag_name, target_commitish: "main" }),
    /** Pushes as the admin, and waits until the forge has taken it in. */
    async push(dir: string, branch = "main") {
      git(dir, "push", "--quiet", forge.remote, branch);
      while (!hub && !(await api("admin", "GET", `/branches/${branch.split(":").at(-1)}`).catch(() => undefined)))
        await sleep(100);
    },
  };

  const seen = {
    async issue(number: number) {
      const { title, body, state, state_reason, labels, user } = await api("admin", "GET", `/issues/${number}`);
      return { title, body, state, state_reason, author: user.login, labels: labels.map(({ name }) => name).sort() };
    },
    comments: async (number: number): Promise<Array<{ id: number; author: string; body: string }>> =>
      (await api("admin", "GET", `/issues/${number}/comments?per_page=100`)).map(({ id, user, body }) => ({
        id,
        author: user.login,
        body,
      })),
    /** The texts of Hearsay's comments there. */
    ownComments: async (number: number) =>
      (await seen.comments(number)).flatMap(({ author, body }) => (author === LOGINS.bot ? body : [])),
    reactions: async (id: number): Promise<string[]> =>
      ((await api("admin", "GET", `/issues/comments/${id}/reactions`)) ?? []).map(({ content }) => content),
    labels: async (): Promise<string[]> => (await listLabels()).map(({ name }) => name).sort(),
  };

  /**
   * A project whose source is this repository, with scripted agents and a clock that keeps up with the forge's. With
   * `forge`, which holds further keys such as `review`, the repository is its forge too, and gets its code.
   */
  async function startProject({ forge: more, config, ...options }: LoopOptions & { forge?: object } = {}) {
    const settings = { sources: [site], ...(more && { forge: { ...site, ...more } }), ...config };
    const project = scriptedProject({ sender: null, ...options, config: settings });
    if (more) await people.push(project.dir);
    let last = project.clock().getTime();
    const call: typeof project.call = (...args) => {
      const now = Date.now();
      project.clock.jump(now - last);
      last = now;
      return project.call(...args);
    };
    return { ...project, call, run: () => call("run", { once: true }) };
  }

  return { ...forge, kind, site, env, logins: LOGINS, api, ...people, ...seen, startProject };
}

export type Scene = Awaited<ReturnType<typeof openScene>>;

async function onGithub(parts: Part[]) {
  const hub = Object.assign(await githubStandIn(...parts), { admins: [LOGINS.admin], writers: [LOGINS.writer] });
  const tokens = Object.fromEntries(Object.entries(LOGINS).map(([role, login]) => [role, tokenOf(login)]));
  return {
    /** The stand-in, which is undefined on Gitea. */
    hub,
    repo: REPO,
    apiUrl: hub.api_url,
    address: { api_url: hub.api_url },
    tokens: { ...tokens, bot: TOKEN },
    // The stand-in runs in this process, so it cannot answer a git that this process waits for.
    remote: hub.bare,
  };
}

async function onGitea(context: TestContext) {
  const gitea = await sharedGitea(context);
  const { repo, remoteAs } = await gitea.createRepository(`slugs-${randomUUID().slice(0, 8)}`);
  await gitea.api("admin", "PUT", `/repos/${repo}/collaborators/${LOGINS.writer}`, { permission: "write" });
  const tokens = { ...gitea.tokens, stranger: gitea.tokens.reporter };
  return { gitea, repo, apiUrl: `${gitea.url}/api/v1`, address: { url: gitea.url }, tokens, remote: remoteAs("admin") };
}
