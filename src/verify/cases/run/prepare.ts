import { createHash } from "node:crypto";
import { once } from "node:events";
import { cp, readFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { basename, join } from "node:path";
import type { Fixture } from "../../../core/cases/exercise.ts";
import { codeOf, messageOf } from "../../../core/errors.ts";
import { withoutDatabase } from "../../../system/environment.ts";
import type { CaseJob } from "./running-case.ts";
import { expandVariables } from "./variables.ts";

/** The variables that services, the trigger and the probes all get. */
export async function buildCaseEnvironment({ definition, tmp }: CaseJob): Promise<NodeJS.ProcessEnv> {
  const { timezone = "UTC", locale = "C", ports = [], env: own = {} } = definition;
  const LANG = locale.includes(".") || locale === "POSIX" ? locale : `${locale.replace("-", "_")}.UTF-8`;
  const env: NodeJS.ProcessEnv = {
    ...withoutDatabase(),
    TZ: timezone,
    LANG,
    LC_ALL: LANG,
    LANGUAGE: undefined,
    HEARSAY_TMP: tmp,
    ...(await freePorts(["HEARSAY_PORT", ...ports])),
  };
  for (const [name, value] of Object.entries(own)) env[name] = expandVariables({ env }, value);
  return env;
}

/** Finds a free port for each name. All are held open together, so that no two names get the same port. */
async function freePorts(names: readonly string[]): Promise<NodeJS.ProcessEnv> {
  const held = names.map((name) => ({ name, server: createServer().listen(0, "127.0.0.1") }));
  await Promise.all(held.map(({ server }) => once(server, "listening")));
  const ports = held.map(({ name, server }) => [name, String((server.address() as AddressInfo).port)]);
  await Promise.all(held.map(({ server }) => once(server.close(), "close")));
  return Object.fromEntries(ports);
}

export async function copyFixture(
  { root, tmp }: CaseJob,
  { path, as = basename(path), sha256 }: Fixture,
): Promise<void> {
  const unusable = (error: unknown): never => {
    const known: Record<string, string> = { ENOENT: "it does not exist", EISDIR: "only a file can have a sha256" };
    throw new Error(`the fixture ${path} cannot be used: ${known[codeOf(error) ?? ""] ?? messageOf(error)}`);
  };
  await cp(join(root, path), join(tmp, as), { recursive: true, dereference: true }).catch(unusable);
  if (!sha256) return;
  const found = createHash("sha256")
    .update(await readFile(join(tmp, as)).catch(unusable))
    .digest("hex");
  if (found !== sha256) throw new Error(`the fixture ${path} has changed: its sha256 is now ${found}`);
}
