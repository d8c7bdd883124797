import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { everyRow } from "../upkeep/support.ts";
import type { TestProject } from "./project.ts";

/** Searches every byte under the data folder, with backups unpacked, and every row of a PostgreSQL store. */
export async function findTraces(project: TestProject, traces: RegExp) {
  const entries = readdirSync(join(project.dir, ".hearsay"), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  const texts = [...files, join(project.dir, ".git/hearsay-forgotten.json")]
    .filter((file) => existsSync(file))
    .map((file) => (file.endsWith(".backup") ? gunzipSync(readFileSync(file)) : readFileSync(file)).toString("latin1"));
  if (project.databaseUrl) texts.push(JSON.stringify(await everyRow(project)));
  return [...new Set(texts.join("").toLowerCase().match(new RegExp(traces, "g")))].sort();
}
