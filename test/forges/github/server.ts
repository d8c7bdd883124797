import { type KeyObject, verify } from "node:crypto";
import { type StandInAnswer, type StandInRequest, standIn } from "../../support/stand-in.ts";
import { failure, NOT_FOUND, ok, type Routes } from "./answers.ts";

export const TOKEN = ["made", "up", "forge", "access"].join("-");
/** Hearsay has `TOKEN`. Anyone else signs in with this. */
export const tokenOf = (login: string) => `${TOKEN}.${login}`;

/** A part adds its state and methods to the hub, and returns its routes. */
export type Part = (hub) => Routes;

/** An Enterprise Server on loopback, with one repository. `parts` say what it serves, and a later one is asked first. */
export async function startGithub(full_name: string, parts: Part[], state: object = {}) {
  const repo = full_name.toLowerCase();
  const server = await standIn(async (request) => {
    await hub.onRequest?.(request);
    const line = `${request.method} ${pathOf(request)}`;
    hub.requests.push(line);
    const isApi = request.url.pathname.startsWith("/api/");
    const answer = hub.intercept?.(request) || (isApi ? answerApi(request) : answerGit(request));
    if (isApi && request.headers["user-agent"] === "hearsay") hub.exchanges.push({ request, answer });
    if (line === hub.loseAnswer) {
      hub.loseAnswer = "";
      throw new Error("lost");
    }
    return { ...answer, headers: { date: new Date(hub.now ?? Date.now()).toUTCString(), ...answer.headers } };
  });
  const hub = {
    server,
    repo,
    origin: server.url,
    api_url: `${server.url}/api/v3`,
    repoUrl: `${server.url}/api/v3/repos/${repo}`,
    web: `${server.url}/${full_name}`,
    settings: { full_name, private: false, visibility: "public", has_issues: true, has_discussions: false },
    /** The account of Hearsay's token, and whether it may write. */
    me: "bot",
    mayWrite: true,
    scopes: "public_repo" as string | undefined,
    /** With a key, the token is that of this App's installation. */
    appKey: undefined as KeyObject | undefined,
    appPermissions: {
      ...{ contents: "write", pull_requests: "write", issues: "write" },
      ...{ checks: "read", statuses: "read", discussions: "read" },
    } as object,
    access: "granted" as "granted" | "denied" | "blank",
    pageSize: 100,
    /** Left undefined, the clock is the real one. Otherwise it moves only by an hour with each change. */
    now: undefined as number | undefined,
    tick(isTied = false) {
      if (hub.now !== undefined && !isTied) hub.now += 3_600_000;
      return `${new Date(hub.now ?? Date.now()).toISOString().slice(0, 19)}Z`;
    },
    onRequest: undefined,
    /** Answers a request in the service's place, when it returns something. */
    intercept: undefined,
    /** The next request that matches, such as `POST /pulls`, is carried out, and its answer lost. */
    loseAnswer: "",
    requests: [] as string[],
    /** Hearsay's requests to the API, with their answers. */
    exchanges: [],
    ...state,
  };

  const account: Routes = {
    "GET /api/v3/user": ({ login = hub.me }) => ok({ login }),
    "GET ": () => {
      const open_issues_count = hub.all("issue", ({ closed }) => !closed).length;
      // GitHub gives an installation no permissions here, whatever it may do.
      const body = { ...hub.settings, open_issues_count, permissions: { push: hub.mayWrite && !hub.appKey } };
      return { headers: hub.scopes === undefined ? {} : { "x-oauth-scopes": hub.scopes }, body };
    },
  };
  const routes = [account, ...parts.map((part) => part(hub))].reverse().flatMap((table) =>
    Object.entries(table)
      // `issues/comments` is no issue's number.
      .sort(([a], [b]) => a.split(":").length - b.split(":").length)
      .map(([route, handle]) => ({ pattern: new RegExp(`^${route.replace(/:(\w+)/g, "(?<$1>[^/]+)")}$`), handle })),
  );

  const pathOf = ({ url }: StandInRequest) => url.pathname.replace(`/api/v3/repos/${repo}`, "");
  const loginOf = (token: string) => (token === TOKEN ? hub.me : token.split(`${TOKEN}.`)[1]);

  function answerApi(request: StandInRequest): StandInAnswer {
    const { method, url, headers, body } = request;
    const bearer = headers.authorization?.replace(/^(Bearer|token) /, "");
    if (url.pathname.startsWith("/api/v3/app")) return answerApp(url.pathname.slice("/api/v3".length), bearer);
    const login = bearer && loginOf(bearer);
    if (bearer ? !login : method !== "GET") return failure(401, "Bad credentials");
    if (hub.access === "denied" && url.pathname.startsWith("/api/v3/repos/")) return NOT_FOUND;
    for (const { pattern, handle } of routes) {
      const match = pattern.exec(`${method} ${pathOf(request)}`);
      const named = Object.entries(match?.groups ?? {}).map(([name, value]) => [name, decodeURIComponent(value)]);
      const answer =
        match && handle({ url, login, params: Object.fromEntries(named), input: JSON.parse(body || "{}") });
      if (answer) return answer;
    }
    return NOT_FOUND;
  }

  function answerApp(path: string, bearer = ""): StandInAnswer {
    const [header, claims, signature = ""] = bearer.split(".");
    if (!verify("sha256", Buffer.from(`${header}.${claims}`), hub.appKey, Buffer.from(signature, "base64url")))
      return failure(401, "A JSON web token could not be decoded");
    if (path === "/app") return ok({ slug: hub.me.replace("[bot]", "") });
    if (path === "/app/installations/7") return ok({ permissions: hub.appPermissions });
    return path === "/app/installations/7/access_tokens" ? ok({ token: TOKEN }, 201) : NOT_FOUND;
  }

  function answerGit(request: StandInRequest): StandInAnswer {
    const login = loginOf(atob(request.headers.authorization?.replace(/^basic /i, "") ?? "").replace(/^[^:]*:/, ""));
    return login ? hub.serveGit(request, login) : failure(401, "Bad credentials", { "www-authenticate": "Basic" });
  }

  return hub;
}
