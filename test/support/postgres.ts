import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { TestContext } from "vitest";
import { systemClock } from "../../src/system/clock.ts";
import { installed } from "./counterparts.ts";
import { createServerIn, onceInRun, postgresProgram, removeServer, serverFolder } from "./postgres-server.ts";

/** Whether this is the run in which every test project keeps its records in PostgreSQL. */
export const ON_POSTGRESQL = process.env.HEARSAY_TEST_DATABASE === "postgresql";

const sharedServer = () => onceInRun("server", async (root) => (await createServerIn(root)).url);
const newName = () => `test_${randomUUID().replaceAll("-", "")}`;
const withDatabase = (url: string, name: string) => url.replace(/\w+$/, name);

/** Runs SQL on a connection of its own. */
export async function query(url: string, text: string) {
  const client = new (await import("pg")).Client(url);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

/** The URL of an empty database on the server that the run shares. */
export async function newDatabase(context: TestContext, options = "") {
  installed(context, "postgresql/bin");
  const [server, name] = [await sharedServer(), newName()];
  await query(server, `create database ${name} ${options}`);
  context.onTestFinished(async () => void (await query(server, `drop database if exists ${name} with (force)`)));
  return withDatabase(server, name);
}

/** A server that the test may stop and start. Its `url` names an empty database, and holds `password`. */
export async function ownServer(context: TestContext) {
  installed(context, "postgresql/bin");
  const [root, password] = [serverFolder(), "made/up pa55word"];
  context.onTestFinished(() => removeServer(root));
  return { ...(await createServerIn(root, password)), password };
}

let template: string | undefined;
const copies: string[] = [];
const databases = new Map<string, string | undefined>();

/** Migrates one database for the whole run, since a copy costs less than a migration. Returns the clean-up. */
export async function useTemplate() {
  template = await onceInRun("template", async () => {
    const server = await sharedServer();
    await query(server, "create database migrated");
    const { openStore } = await import("../../src/store/store.ts");
    await (await openStore("", systemClock, withDatabase(server, "migrated"))).close();
    return server;
  });
  return async () => {
    for (const name of copies.splice(0)) await query(String(template), `drop database ${name} with (force)`);
  };
}

function copyOfTemplate(server: string) {
  const name = newName();
  execFileSync(postgresProgram("createdb"), [`--maintenance-db=${server}`, "--template=migrated", name]);
  copies.push(name);
  return withDatabase(server, name);
}

/**
 * The PostgreSQL URL of the project in `dir`, or nothing for SQLite. `chosen` sets it for later calls. Without a choice,
 * a project gets a database of its own when the suite runs on PostgreSQL.
 */
export function databaseUrlFor(dir: string, chosen?: string) {
  const root = findProjectRoot(dir) ?? dir;
  if (chosen !== undefined) databases.set(root, chosen);
  if (!databases.has(root) && template) databases.set(root, copyOfTemplate(template));
  return databases.get(root);
}

/** The project's SQLite file, or else a dump of its database, less the lines that differ in every dump. */
export function storedBytes(dir: string) {
  const url = databaseUrlFor(dir);
  if (!url) return readFileSync(join(dir, ".hearsay/hearsay.db"), "latin1");
  const dump = execFileSync(postgresProgram("pg_dump"), ["--data-only", url], { stdio: "pipe", maxBuffer: 2 ** 28 });
  return dump.toString("latin1").replace(/^\\(un)?restrict .*$/gm, "");
}

function findProjectRoot(dir: string): string | undefined {
  if (databases.has(dir) || existsSync(join(dir, ".git"))) return dir;
  return dir === dirname(dir) ? undefined : findProjectRoot(dirname(dir));
}
