import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { removeScratch } from "../../src/system/scratch.ts";
import { reserveSharedServer } from "./postgres-server.ts";

/** Keeps every test's files in one folder, and the developer's own git and Hearsay settings out of the tests. */
export default function setup() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "hearsay-test-")));
  Object.assign(process.env, {
    TMPDIR: dir,
    XDG_STATE_HOME: join(dir, "state"),
    XDG_CACHE_HOME: join(dir, "cache"),
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_CONFIG_NOSYSTEM: "1",
  });
  for (const name of Object.keys(process.env)) {
    if (/^(GIT_(AUTHOR|COMMITTER)_|HEARSAY_(DATABASE_URL|STORE_KEY)$)/.test(name)) delete process.env[name];
  }
  // Loading extra certificates triples the start-up of every Node process, and no test leaves loopback.
  delete process.env.NODE_EXTRA_CA_CERTS;
  // `npm test --ignore-scripts` sets this, and it would stop the pretest scripts of the projects that tests make.
  delete process.env.npm_config_ignore_scripts;
  const stopPostgres = reserveSharedServer();
  return () => {
    stopPostgres();
    return removeScratch(dir);
  };
}
