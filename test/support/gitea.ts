import { execFile, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { chownSync, copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { TestContext } from "vitest";
import { installed } from "./counterparts.ts";
import { freePort } from "./free-port.ts";
import { onceInRun, removeServer, serverFolder } from "./postgres-server.ts";

/** The user name of each role. Gitea reserves the name `admin`. */
const LOGINS = { admin: "owner", bot: "bot", writer: "writer", reporter: "reporter" } as const;
type Role = keyof typeof LOGINS;

/** A real Gitea on loopback, which is stopped when the test ends. Without the program, the test is not run. */
export async function startGitea(context: TestContext) {
  const program = installed(context, "gitea/bin/gitea");
  const root = serverFolder();
  context.onTestFinished(() => removeServer(root));
  return connect(await launch(program, root));
}

/** The one Gitea of the whole run, which saves seconds. Give repositories names that no other test has. */
export async function sharedGitea(context: TestContext) {
  const program = installed(context, "gitea/bin/gitea");
  return connect(JSON.parse(await onceInRun("gitea", async (root) => JSON.stringify(await launch(program, root)))));
}

async function launch(original: string, root: string) {
  const { name, ...ids } = serverAccount();
  // Another user perhaps cannot enter the checkout, so the program is copied out.
  const home = join(root, "gitea");
  const program = join(home, "gitea");
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  mkdirSync(home);
  copyFileSync(original, program);
  writeFileSync(join(home, "app.ini"), settings(name, port));
  if (ids.uid !== undefined) for (const path of [home, join(home, "app.ini")]) chownSync(path, ids.uid, ids.gid);

  const options = { ...ids, cwd: home, env: { PATH: process.env.PATH, HOME: home, USER: name, GITEA_WORK_DIR: home } };
  const argv = (line: string) => ["--config", join(home, "app.ini"), ...line.split(" ")];
  const gitea = async (line: string) => (await promisify(execFile)(program, argv(line), options)).stdout;
  await gitea("migrate");
  const tokens = {} as Record<Role, string>;
  for (const [role, login] of Object.entries(LOGINS)) {
    const made = await gitea(
      `admin user create --username ${login} --email ${login}@example.test --random-password --access-token ` +
        `--must-change-password=false --admin=${role === "admin"}`,
    );
    tokens[role as Role] = made.match(/\b[0-9a-f]{40}\b/)[0];
  }

  const server = spawn(program, argv("web"), { ...options, stdio: "ignore" });
  server.unref();
  writeFileSync(join(root, "gitea.pid"), String(server.pid));
  while (!(await fetch(`${url}/api/healthz`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null) throw new Error(`Gitea ended with status ${server.exitCode}`);
    await sleep(100);
  }
  return { url, tokens };
}

function connect({ url, tokens }: { url: string; tokens: Record<Role, string> }) {
  /** Calls the API below /api/v1 and gives the answer's JSON. A refusal throws. */
  async function api(role: Role, method: string, path: string, body?: object) {
    const headers = { authorization: `token ${tokens[role]}`, "content-type": "application/json" };
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  /** An empty, public repository of the administrator's, to which the bot may write. `fields` go to the API. */
  async function createRepository(repoName: string, fields: object = {}) {
    const repo = `${LOGINS.admin}/${repoName}`;
    await api("admin", "POST", "/user/repos", { name: repoName, default_branch: "main", ...fields });
    await api("admin", "PUT", `/repos/${repo}/collaborators/${LOGINS.bot}`, { permission: "write" });
    const remoteAs = (role: Role) => `http://${LOGINS[role]}:${tokens[role]}@${new URL(url).host}/${repo}.git`;
    return { repo, cloneUrl: `${url}/${repo}.git`, remoteAs };
  }

  /** Another token of the account's, with just these scopes. */
  async function createToken(role: Role, scopes: string[]): Promise<string> {
    const response = await fetch(`${url}/api/v1/users/${LOGINS[role]}/tokens`, {
      method: "POST",
      headers: {
        authorization: `Basic ${btoa(`${LOGINS[role]}:${tokens[role]}`)}`,
        "content-type": "application/json",
      },
      body: JSON.stringify({ name: randomUUID(), scopes }),
    });
    return (await response.json()).sha1;
  }

  return { url, tokens, createToken, logins: LOGINS, api, createRepository };
}

/** The user that Gitea runs as: the current one, or `nobody` in place of root, which Gitea refuses. */
function serverAccount(): { name: string; uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return { name: userInfo().username };
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" })));
  return { name: "nobody", uid, gid };
}

const settings = (user: string, port: number) => `RUN_USER = ${user}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[oauth2]
ENABLED = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`;
