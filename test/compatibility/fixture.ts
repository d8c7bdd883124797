import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { DatabaseSync } from "@photostructure/sqlite";
import { packageFile } from "../../src/system/package-files.ts";

export const FIXTURES = packageFile("test/compatibility/fixtures");

export const FORMATS = readdirSync(FIXTURES)
  .flatMap((name) => /^format-(\d+)$/.exec(name)?.slice(1).map(Number) ?? [])
  .sort((a, b) => a - b);

/** The demo's project, as the version that wrote this format left it. */
export function restoreFixture(format: number) {
  const fixture = join(FIXTURES, `format-${format}`);
  const dir = mkdtempSync(join(tmpdir(), "fixture-"));
  const identity = ["-c", "user.name=Demo maintainer", "-c", "user.email=maintainer@example.com"];
  execFileSync("git", ["clone", "-q", "-b", "main", ...identity, join(fixture, "repository.bundle"), dir]);
  execFileSync("git", ["remote", "remove", "origin"], { cwd: dir });
  mkdirSync(join(dir, ".hearsay"));
  const file = join(dir, ".hearsay/hearsay.db");
  const db = new DatabaseSync(file, { enableForeignKeyConstraints: false });
  db.exec(`begin; ${gunzipSync(readFileSync(join(fixture, "store.sql.gz")))} commit;`);
  db.close();
  return { dir, file };
}
