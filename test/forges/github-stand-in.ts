import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { folder, git } from "../support/repository.ts";

export const REPO = "acme/slugs";
export const TOKEN = ["made", "up", "forge", "access"].join("-");
export const GIT_PASSWORD = btoa(`x-access-token:${TOKEN}`);

/** An Enterprise Server on loopback: pull requests in memory, over a real bare repository that git reaches by HTTP. */
export async function githubStandIn() {
  const root = folder();
  const bare = join(root, `${REPO}.git`);
  git(root, "init", "--quiet", "--bare", "--initial-branch=main", bare);
  const inBare = (...args: string[]) => git(bare, "-c", "user.name=Hub", "-c", "user.email=hub@example.test", ...args);
  const hub = {
    bare,
    inBare,
    pulls: [],
    reviews: [],
    checkRuns: [],
    statuses: [],
    protection: [] as string[],
    ruleset: [] as string[],
    /** `old` is a server without the asynchronous call. */
    merging: "direct" as "direct" | "queue" | "old",
    /** The next request that matches is carried out, and its answer lost. */
    loseAnswer: "",
    requests: [] as string[],
    squash(number: number, message: string) {
      const pull = hub.pulls[number - 1];
      const sha = headOf(pull);
      const landed = inBare("commit-tree", `${sha}^{tree}`, "-p", "main", "-m", message);
      inBare("update-ref", "refs/heads/main", landed);
      Object.assign(pull, { state: "closed", merged_at: new Date().toISOString(), merge_commit_sha: landed });
      return landed;
    },
  };
  const headOf = (pull) => inBare("rev-parse", pull.head);
  const show = (pull) => ({
    merge_commit_sha: "f".repeat(40),
    ...pull,
    html_url: `${url}/${REPO}/pull/${pull.number}`,
    user: { login: "bot" },
    updated_at: new Date().toISOString(),
    head: { ref: pull.head, sha: headOf(pull), repo: { id: pull.fork ? 2 : 1 } },
    base: { ref: pull.base, repo: { id: 1 } },
  });
  const commitOf = (sha: string) => ({
    commit: { message: inBare("log", "-1", "--format=%B", sha) },
    parents: [{ sha: inBare("rev-parse", `${sha}^`) }],
  });

  function api(method: string, path: string, input): [number, unknown] {
    const id = path.split("/")[2];
    const pull = hub.pulls[Number(id) - 1];
    const merge = () => hub.squash(pull.number, `${input.commit_title}\n\n${input.commit_message}`);
    const onHead = (checks) => checks.filter(({ sha }) => sha === id);
    switch (`${method} ${path.replace(/\/[0-9a-f]+(?=\/|$)/, "/:id")}`) {
      case "GET /pulls":
        return [200, hub.pulls.map(show)];
      case "POST /pulls":
        hub.pulls.push({ ...input, number: hub.pulls.length + 1, state: "open" });
        return [201, show(hub.pulls.at(-1))];
      case "GET /pulls/:id":
      case "PATCH /pulls/:id":
        return [200, show(Object.assign(pull, input))];
      case "GET /pulls/:id/reviews":
        return [200, hub.reviews];
      case "GET /pulls/:id/commits":
        return [200, [commitOf(pull.head)]];
      case "GET /commits/:id":
        return [200, commitOf(id)];
      case "GET /commits/:id/check-runs":
        return [200, { check_runs: onHead(hub.checkRuns) }];
      case "GET /commits/:id/status":
        return [200, { state: "pending", statuses: onHead(hub.statuses) }];
      case "GET /branches/main":
        return [200, { protection: { required_status_checks: { contexts: hub.protection } } }];
      case "GET /rules/branches/main":
        return [200, [{ parameters: { required_status_checks: hub.ruleset.map((context) => ({ context })) } }]];
      case "PUT /pulls/:id/merge-async":
        if (hub.merging === "old") break;
        if (input.sha !== headOf(pull)) return [400, { status: "failed", details: { message: "Head was modified" } }];
        if (hub.merging === "direct") merge();
        return [202, { status: "pending", details: { uuid: "job" } }];
      case "GET /pulls/:id/merge-async/job":
        return [200, { status: pull.merged_at ? "merged" : "enqueued", details: {} }];
      case "PUT /pulls/:id/merge":
        return input.sha === headOf(pull) ? [200, { sha: merge() }] : [409, { message: "Head was modified" }];
    }
    return [404, { message: "Not Found" }];
  }

  function serveGit({ method, headers }: IncomingMessage, address: URL, input: Buffer, response: ServerResponse) {
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: "bot",
      REQUEST_METHOD: method,
      PATH_INFO: address.pathname,
      QUERY_STRING: address.search.slice(1),
      CONTENT_TYPE: headers["content-type"],
      HTTP_CONTENT_ENCODING: headers["content-encoding"],
    };
    const output = execFileSync("git", ["http-backend"], { env, input });
    response.writeHead(200, { "content-type": output.toString("latin1").match(/^Content-Type: (.*)/m)[1] });
    response.end(output.subarray(output.indexOf("\r\n\r\n") + 4));
  }

  const server = createServer(async (request, response) => {
    const address = new URL(request.url, url);
    const input = await buffer(request);
    const path = address.pathname.replace(`/api/v3/repos/${REPO}`, "");
    const isGit = path === address.pathname;
    const line = `${request.method} ${path}`;
    hub.requests.push(line);
    if (request.headers.authorization !== (isGit ? `Basic ${GIT_PASSWORD}` : `Bearer ${TOKEN}`))
      return void response.writeHead(401, { "www-authenticate": "Basic" }).end('{"message":"Bad credentials"}');
    if (isGit) return serveGit(request, address, input, response);
    const [status, body] = api(request.method, path, JSON.parse(input.toString() || "{}"));
    if (line !== hub.loseAnswer) return void response.writeHead(status).end(JSON.stringify(body));
    hub.loseAnswer = "";
    response.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(hub, { api_url: `${url}/api/v3` });
}
