import { execFileSync } from "node:child_process";
import { type KeyObject, verify } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { folder, git } from "../support/repository.ts";

export const REPO = "acme/slugs";
export const TOKEN = ["made", "up", "forge", "access"].join("-");
export const GIT_PASSWORD = btoa(`x-access-token:${TOKEN}`);

type Answer = [status: number, body: unknown];
const NOT_FOUND: Answer = [404, { message: "Not Found" }];
const FORBIDDEN: Answer = [403, { message: "Resource not accessible by personal access token" }];
const ACCEPTED = ["success", "skipped", "neutral"];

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
    /** Oldest first. Each is in a suite of its own, so that a later run of its name does not hide it. */
    checkRuns: [],
    statuses: [],
    /** The checks that classic protection and a ruleset require. */
    protection: [] as string[],
    ruleset: [] as string[],
    /** Where the target's merge queue is set up. REST does not show one that is part of classic protection. */
    queue: undefined as "ruleset" | "protection" | undefined,
    /** The branches on which a ruleset requires signed commits. */
    signed: undefined as "main" | "all" | undefined,
    /** An older server has no asynchronous merge. */
    isOld: false,
    /** The lists that the token may not read. A fine-grained one never reads a private repository's check runs. */
    forbidden: [] as Array<"check-runs" | "status">,
    /** Classic protection does not bind an administrator. */
    isAdmin: false,
    /** Shown in place of what the checks alone would give. */
    mergeableState: undefined as string | undefined,
    /** With a key, the token is that of this App's installation. */
    appKey: undefined as KeyObject | undefined,
    appPermissions: { contents: "write", pull_requests: "write", checks: "read", statuses: "read" } as object,
    /** The next request that matches is carried out, and its answer lost. */
    loseAnswer: "",
    requests: [] as string[],
    exchanges: [],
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
  const hasPassed = (sha: string, names: string[]) =>
    names.every((name) => {
      const run = hub.checkRuns.findLast((each) => each.sha === sha && each.name === name);
      const status = hub.statuses.findLast((each) => each.sha === sha && each.context === name);
      return ACCEPTED.includes(run ? run.conclusion : status?.state);
    });
  function show({ fork, isQueued, ...pull }) {
    const sha = headOf(pull);
    return {
      merge_commit_sha: "f".repeat(40),
      ...pull,
      node_id: `PR_${pull.number}`,
      html_url: `${url}/${REPO}/pull/${pull.number}`,
      user: { login: "bot" },
      updated_at: new Date().toISOString(),
      head: { ref: pull.head, sha, repo: { id: fork ? 2 : 1 } },
      base: { ref: pull.base, repo: { id: 1 } },
    };
  }
  function showInFull(pull) {
    const shown = show(pull);
    const isClean = hasPassed(shown.head.sha, [...hub.protection, ...hub.ruleset]);
    return { ...shown, mergeable_state: hub.mergeableState ?? (isClean ? "clean" : "blocked") };
  }
  const commitOf = (sha: string) => ({
    commit: { message: inBare("log", "-1", "--format=%B", sha) },
    parents: [{ sha: inBare("rev-parse", `${sha}^`) }],
  });

  function rulesOf(branch: string) {
    const signatures = hub.signed === "all" || hub.signed === branch ? [{ type: "required_signatures" }] : [];
    if (branch !== "main") return signatures;
    const required_status_checks = hub.ruleset.map((context) => ({ context }));
    const queue = hub.queue === "ruleset" ? [{ type: "merge_queue" }] : [];
    return [{ type: "required_status_checks", parameters: { required_status_checks } }, ...queue, ...signatures];
  }

  /** Merges or queues it, or says which rule is in the way. */
  function applyRules(pull, { merge_method, commit_title, commit_message }): string | undefined {
    if (!hasPassed(headOf(pull), [...hub.ruleset, ...(hub.isAdmin ? [] : hub.protection)]))
      return "Required status checks have not succeeded.";
    if (hub.signed && merge_method !== "squash")
      return "Repository rule violations found\n\nCommits must have verified signatures.";
    if (hub.queue) pull.isQueued = true;
    else hub.squash(pull.number, `${commit_title}\n\n${commit_message}`);
  }

  let failure: string | undefined;
  function mergeAsync(pull, { sha, merge_action = "default", ...custom }): Answer {
    const isCustom = Object.keys(custom).length > 0;
    if (merge_action === "merge_queue" && isCustom)
      return [422, { message: "Custom merge params are not supported with the merge_queue merge action." }];
    if (sha !== headOf(pull)) return [400, { status: "failed", details: { message: "Head was modified" } }];
    if (pull.isQueued) return [200, { status: "enqueued", details: { message: "Already queued" } }];
    failure =
      hub.queue && isCustom
        ? "Custom merge params are not supported when merging via a merge queue"
        : applyRules(pull, custom);
    return [202, { status: "pending", details: { uuid: "job" } }];
  }

  function mergeAtOnce(pull, input): Answer {
    if (input.sha !== headOf(pull)) return [409, { message: "Head was modified" }];
    const message = hub.queue ? "Changes must be made through the merge queue" : applyRules(pull, input);
    return message ? [405, { message }] : [200, { sha: pull.merge_commit_sha, merged: true }];
  }

  function enqueue({ variables: { input } }): Answer {
    const pull = hub.pulls[Number(input.pullRequestId.replace("PR_", "")) - 1];
    const message = input.expectedHeadOid === headOf(pull) ? applyRules(pull, {}) : "Head was modified";
    const data = { enqueuePullRequest: message ? null : { clientMutationId: null } };
    return [200, { data, ...(message && { errors: [{ type: "UNPROCESSABLE", message }] }) }];
  }

  function api(method: string, path: string, input): Answer {
    const id = path.split("/")[2];
    const pull = hub.pulls[Number(id) - 1];
    const onHead = (checks) =>
      checks.flatMap(({ sha, ...check }, index) => (sha === id ? { id: index + 1, ...check } : [])).reverse();
    if (path === "/api/graphql") return enqueue(input);
    if (path.startsWith("/rules/branches/")) return [200, rulesOf(decodeURIComponent(path.split("/")[3]))];
    if (hub.forbidden.some((list) => path.endsWith(`/${list}`))) return FORBIDDEN;
    switch (`${method} ${path.replace(/\/(?:[0-9a-f]+|main)(?=\/|$)/, "/:id")}`) {
      case "GET ":
        // GitHub gives an installation no permissions here, whatever it may do.
        return [200, { permissions: { push: !hub.appKey } }];
      case "GET /pulls":
        return [200, hub.pulls.map(show)];
      case "POST /pulls":
        hub.pulls.push({ ...input, number: hub.pulls.length + 1, state: "open" });
        return [201, showInFull(hub.pulls.at(-1))];
      case "GET /pulls/:id":
      case "PATCH /pulls/:id":
        return [200, showInFull(Object.assign(pull, input))];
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
      case "GET /branches/:id":
        return [200, { protection: { required_status_checks: { contexts: hub.protection } } }];
      case "PUT /pulls/:id/merge-async":
        return hub.isOld ? NOT_FOUND : mergeAsync(pull, input);
      case "GET /pulls/:id/merge-async/job": {
        const status = pull.merged_at ? "merged" : "enqueued";
        return [200, { status: failure ? "failed" : status, details: { message: failure ?? "Done" } }];
      }
      case "PUT /pulls/:id/merge":
        return mergeAtOnce(pull, input);
    }
    return NOT_FOUND;
  }

  function asApp(path: string, authorization = ""): Answer {
    const [header, claims, signature = ""] = authorization.replace("Bearer ", "").split(".");
    if (!verify("sha256", Buffer.from(`${header}.${claims}`), hub.appKey, Buffer.from(signature, "base64url")))
      return [401, { message: "A JSON web token could not be decoded" }];
    if (path === "/api/v3/app/installations/7") return [200, { permissions: hub.appPermissions }];
    return path === "/api/v3/app/installations/7/access_tokens" ? [201, { token: TOKEN }] : NOT_FOUND;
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
    const { method, headers } = request;
    const address = new URL(request.url, url);
    const input = await buffer(request);
    const path = address.pathname.replace(`/api/v3/repos/${REPO}`, "");
    const isGit = !address.pathname.startsWith("/api/");
    const isApp = path.startsWith("/api/v3/app/");
    const line = `${method} ${path}`;
    hub.requests.push(line);
    if (!isApp && headers.authorization !== (isGit ? `Basic ${GIT_PASSWORD}` : `Bearer ${TOKEN}`))
      return void response.writeHead(401, { "www-authenticate": "Basic" }).end('{"message":"Bad credentials"}');
    if (isGit) return serveGit(request, address, input, response);
    const [status, body] = isApp
      ? asApp(path, headers.authorization)
      : api(method, path, JSON.parse(`${input}` || "{}"));
    hub.exchanges.push({ request: { method, headers, url: address, body: `${input}` }, answer: { status, body } });
    if (line !== hub.loseAnswer) return void response.writeHead(status).end(JSON.stringify(body));
    hub.loseAnswer = "";
    response.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(hub, { api_url: `${url}/api/v3` });
}
