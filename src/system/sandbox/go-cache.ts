import { constants, existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { untrustedEnvironment } from "../environment.ts";
import { packageFile } from "../package-files.ts";
import { type ProcessRequest, runProcess } from "../process.ts";

const BUILD_CACHE = process.platform === "darwin" ? "Library/Caches/go-build" : ".cache/go-build";
const TIME_LIMIT_MS = 300_000;

/**
 * Spares a Go project the compiling of the standard library in each new home. The home gets a copy of a cache that
 * only Hearsay's own empty package has been built in: nothing of the user's goes in, and nothing confined comes back.
 */
export async function warmGoCache(home: string, { cwd, signal }: ProcessRequest): Promise<void> {
  if (!["go.mod", "go.work"].some((name) => existsSync(join(cwd, name)))) return;
  const GOCACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "hearsay", "go-build");
  const { exitCode } = await runProcess({
    argv: ["go", "test", "."],
    cwd: packageFile("runtime", "go", "seed"),
    env: { ...untrustedEnvironment(), GOCACHE, GOWORK: "off" },
    timeoutMs: TIME_LIMIT_MS,
    signal,
  });
  if (exitCode !== 0) return;
  // A cache that is cold, or copied in part, only costs time.
  await cp(GOCACHE, join(home, BUILD_CACHE), { recursive: true, mode: constants.COPYFILE_FICLONE }).catch(() => {});
}
