import { sign } from "node:crypto";
import { z } from "zod";
import type { GithubApp, GithubSource } from "../../../core/config/sources/github.ts";
import { blocked } from "../../../core/errors.ts";
import type { Surroundings } from "../../../core/ports/source.ts";
import { type HttpAnswer, parseAnswer, request, type Service } from "../../../system/http.ts";

const API_HEADERS = { accept: "application/vnd.github+json", "x-github-api-version": "2022-11-28" };
const DEFAULT_TOKEN_ENV = "GITHUB_TOKEN";
/** An installation's token lasts an hour. */
const RENEW_AFTER_MS = 50 * 60_000;
const UNSTATED_WAIT_MS = 60_000;

type HeldTokens = Map<string, { token: string; until: number }>;
/** Each step connects anew, so an App's tokens are kept beside the environment that has its key. */
const heldTokens = new WeakMap<NodeJS.ProcessEnv, HeldTokens>();

export type GithubAccess = Pick<GithubSource, "api_url" | "token_env" | "app">;

export interface GithubService extends Service {
  /** False when requests go out with no token, which is enough to read a public repository's issues. */
  hasCredentials: boolean;
  /** For messages, such as "the token in GITHUB_TOKEN". */
  credentials: string;
  /** The login that it posts under. Undefined for a token that may not ask, such as that of a workflow. */
  login(): Promise<string | undefined>;
  /** What an App's installation may do, such as `{ issues: "write" }`. */
  appPermissions?(): Promise<Record<string, string>>;
}

/** GitHub's API, for `request`. Nothing is contacted until then. */
export function githubService(
  { api_url, token_env, app }: GithubAccess,
  { env, signal, sleep }: Omit<Surroundings, "root">,
): GithubService {
  const base = (api_url ?? "https://api.github.com").replace(/\/$/, "");
  const variable = token_env ?? DEFAULT_TOKEN_ENV;
  const token = env[variable]?.trim();
  const signedWith = (bearer: () => Promise<string | undefined> | string | undefined): Service => ({
    base,
    signal,
    sleep,
    throttledFor,
    async headers() {
      const value = await bearer();
      return value ? { ...API_HEADERS, authorization: `Bearer ${value}` } : API_HEADERS;
    },
  });

  if (app) {
    const asApp = signedWith(() => appJwt(app, env));
    return {
      ...signedWith(installationTokens(asApp, app, env)),
      hasCredentials: true,
      credentials: `the App ${app.id}`,
      login: async () => `${parseAnswer(z.object({ slug: z.string() }), await request(asApp, "/app")).slug}[bot]`,
      async appPermissions() {
        const answer = await request(asApp, `/app/installations/${encodeURIComponent(app.installation_id)}`);
        return parseAnswer(z.object({ permissions: z.record(z.string(), z.string()) }), answer).permissions;
      },
    };
  }
  const service = signedWith(() => {
    if (token || token_env === undefined) return token;
    throw blocked("missing_token", `${variable} is not set.`, `Set ${variable} to a GitHub token.`);
  });
  return {
    ...service,
    hasCredentials: Boolean(token),
    credentials: `the token in ${variable}`,
    async login() {
      const answer = await request(service, "/user");
      return [403, 404].includes(answer.status)
        ? undefined
        : parseAnswer(z.object({ login: z.string() }), answer).login;
    },
  };
}

/** Enterprise Server has REST at /api/v3 and GraphQL at /api/graphql. */
export function graphqlUrl({ base }: Service): string {
  return `${base.replace(/\/v3$/, "")}/graphql`;
}

/**
 * Gets the installation's token, and again after 50 minutes. @octokit/auth-app is not used because it shares a pending
 * token by installation id alone, so that one host's token can be sent to another.
 */
function installationTokens(asApp: Service, app: GithubApp, env: NodeJS.ProcessEnv): () => Promise<string> {
  const tokens: HeldTokens = heldTokens.get(env) ?? new Map();
  heldTokens.set(env, tokens);
  const key = `${asApp.base} ${app.id} ${app.installation_id}`;
  return async () => {
    const held = tokens.get(key);
    if (held && Date.now() < held.until) return held.token;
    const path = `/app/installations/${encodeURIComponent(app.installation_id)}/access_tokens`;
    const answer = await request(asApp, path, { method: "POST", isRead: true });
    if (answer.status !== 201) {
      throw blocked(
        "token_refused",
        `${answer.url.host} gave the App ${app.id} no token for the installation ${app.installation_id} (HTTP ${answer.status}).`,
        `Check app.id and app.installation_id in hearsay.yaml, the key in ${app.private_key_env}, and this machine's clock.`,
      );
    }
    const { token } = parseAnswer(z.object({ token: z.string() }), answer);
    tokens.set(key, { token, until: Date.now() + RENEW_AFTER_MS });
    return token;
  };
}

function appJwt({ id, private_key_env }: GithubApp, env: NodeJS.ProcessEnv): string {
  const now = Math.floor(Date.now() / 1000);
  // Backdated, and short of the ten minutes allowed, since clocks differ.
  const claims = [
    { alg: "RS256", typ: "JWT" },
    { iat: now - 60, exp: now + 8 * 60, iss: id },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  try {
    const key = (env[private_key_env] ?? "").replaceAll("\\n", "\n");
    return `${claims}.${sign("sha256", Buffer.from(claims), key).toString("base64url")}`;
  } catch {
    throw blocked(
      "missing_token",
      `${private_key_env} does not hold a private key.`,
      `Set ${private_key_env} to the text of the App's .pem file.`,
    );
  }
}

/** GitHub throttles with 403 as well as 429, and in GraphQL with 200. */
function throttledFor({ url, status, headers, text }: HttpAnswer): number | undefined {
  const isGraphqlLimit = url.pathname.endsWith("/graphql") && /"type":\s*"RATE_LIMIT(?:ED)?"/.test(text);
  if (status !== 403 && status !== 429 && !isGraphqlLimit) return undefined;
  const seconds = Number(headers.get("retry-after") ?? Number.NaN);
  if (Number.isFinite(seconds)) return seconds * 1000;
  if (headers.get("x-ratelimit-remaining") === "0") {
    const now = Date.parse(headers.get("date") ?? "") || Date.now();
    return Math.max(1000, Number(headers.get("x-ratelimit-reset")) * 1000 - now || UNSTATED_WAIT_MS);
  }
  return status !== 403 || /rate limit/i.test(text) ? UNSTATED_WAIT_MS : undefined;
}

/** GitHub's own clouds serve the API from a host of its own. Enterprise Server has one host for both. */
export function siteUrl({ base }: Service): string {
  return new URL(base).origin.replace(/^https:\/\/api\.(github\.com|[\w-]+\.ghe\.com)$/, "https://$1");
}
