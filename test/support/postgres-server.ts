import { execFile, execFileSync, spawnSync } from "node:child_process";
import {
  chownSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { packageFile } from "../../src/system/package-files.ts";
import { freePort } from "./free-port.ts";

const NOBODY = 65534;
const isRoot = process.getuid?.() === 0;
// The server refuses to run as root.
const AS_SERVER = { cwd: "/", ...(isRoot ? { uid: NOBODY, gid: NOBODY } : {}) };
const SETTINGS =
  "-h 127.0.0.1 -k '' -c fsync=off -c full_page_writes=off -c shared_buffers=32MB -c max_connections=200";

export const postgresProgram = (name: string) => join(realpathSync(packageFile(".counterparts/postgresql/bin")), name);
const asServer = (name: string, ...args: string[]) => promisify(execFile)(postgresProgram(name), args, AS_SERVER);

/** A folder for a server's data. It is in /tmp, since no other user can enter the suite's own temporary folder. */
export function serverFolder() {
  const root = mkdtempSync("/tmp/hearsay-postgresql-");
  if (isRoot) chownSync(root, NOBODY, NOBODY);
  return root;
}

/** Stops the PostgreSQL or the Gitea that runs there, too. */
export function removeServer(root: string) {
  const gitea = join(root, "gitea.pid");
  if (existsSync(gitea)) spawnSync("sh", ["-c", 'kill -9 "$0"', readFileSync(gitea, "utf8")]);
  const stop = ["stop", "-D", join(root, "data"), "-m", "immediate"];
  if (existsSync(join(root, "data/postmaster.pid"))) execFileSync(postgresProgram("pg_ctl"), stop, AS_SERVER);
  rmSync(root, { recursive: true, force: true, maxRetries: 3 });
}

/** A real server on loopback. As on most servers, its locale does not sort text by bytes. */
export async function createServerIn(root: string, password?: string) {
  const data = join(root, "data");
  if (password) writeFileSync(join(root, "password"), password);
  const login = password ? ["-A", "scram-sha-256", `--pwfile=${join(root, "password")}`] : ["-A", "trust"];
  const locale = ["-E", "UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en"];
  await asServer("initdb", "-N", "-U", "hearsay", ...login, ...locale, data);
  const port = await freePort();
  const start = async () =>
    void (await asServer("pg_ctl", "start", "-D", data, "-l", join(root, "log"), "-o", `${SETTINGS} -p ${port}`));
  /** The mode `immediate` stops it without a checkpoint, as a crash would. */
  const stop = async (mode: "fast" | "immediate" = "fast") =>
    void (await asServer("pg_ctl", "stop", "-D", data, "-m", mode));
  await start();
  const user = password ? `hearsay:${encodeURIComponent(password)}` : "hearsay";
  return { url: `postgresql://${user}@127.0.0.1:${port}/postgres`, port, start, stop };
}

/** Sets a folder aside for the run's server, which starts only when a test asks for it. Returns the clean-up. */
export function reserveSharedServer() {
  const root = serverFolder();
  process.env.HEARSAY_TEST_SERVER_FOLDER = root;
  return () => removeServer(root);
}

/** Of all the run's processes, the first to ask does the work, and the others get its answer. */
export async function onceInRun(name: string, work: (root: string) => Promise<string>) {
  const root = String(process.env.HEARSAY_TEST_SERVER_FOLDER);
  const answer = join(root, `${name}.json`);
  if (tryCreate(`${answer}.taken`)) {
    const outcome = await work(root).then(
      (value) => ({ value }),
      (error) => ({ error: String(error) }),
    );
    writeFileSync(`${answer}.part`, JSON.stringify(outcome));
    renameSync(`${answer}.part`, answer);
  }
  while (!existsSync(answer)) await sleep(100);
  const { value, error } = JSON.parse(readFileSync(answer, "utf8"));
  if (error) throw new Error(error);
  return String(value);
}

/** Creates the file, and returns false if another process already has. */
function tryCreate(file: string) {
  try {
    writeFileSync(file, "", { flag: "wx" });
    return true;
  } catch {
    return false;
  }
}
