import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { Session } from "../operations/session.ts";
import { packageFile } from "../system/package-files.ts";
import { killGroup, WATCHDOG } from "../system/process.ts";
import type { Settings } from "../system/settings.ts";

const FIRST_DELAY_MS = 1000;
const LONGEST_DELAY_MS = 60_000;
const GRACE_MS = 8000;

export interface EngineProcess {
  state: "running" | "restarting";
  /** Settles once the signal has aborted and the process is gone. */
  stopped: Promise<void>;
}

type Target = Settings & Pick<Session, "databaseUrl" | "signal" | "progress">;

async function runOnce(target: Target, publicUrl: string | undefined): Promise<void> {
  const { root, configFile, isNamed, databaseUrl, signal, progress } = target;
  const config = isNamed ? ["--config", configFile] : [];
  const argv = [process.execPath, packageFile("dist/hearsay.mjs"), "run", "--watch", ...config];
  // The watchdog ends the engine when its pipe closes, so even a server that is killed leaves none behind.
  const child = spawn("/bin/sh", ["-c", WATCHDOG, "sh", ...argv], {
    cwd: root,
    env: { ...process.env, HEARSAY_DATABASE_URL: databaseUrl, ...(publicUrl && { HEARSAY_PUBLIC_URL: publicUrl }) },
    detached: true,
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  createInterface(child.stderr as Readable).on(
    "line",
    (line) => signal.aborted || progress({ message: line, relayed: true }),
  );
  let timer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    child.kill("SIGTERM");
    timer = setTimeout(() => killGroup(child.pid), GRACE_MS);
  };
  signal.addEventListener("abort", stop);
  await once(child, "exit").catch((error: Error) => progress({ message: error.message }));
  signal.removeEventListener("abort", stop);
  clearTimeout(timer);
  child.stdio[3]?.destroy();
}

/** Runs and restarts `hearsay run --watch` in a process of its own, since grouping and SQLite hold a thread for seconds at a time. */
export function superviseEngine(target: Target, publicUrl?: string): EngineProcess {
  const { signal, progress } = target;
  const engine: EngineProcess = { state: "running", stopped: Promise.resolve() };
  engine.stopped = (async () => {
    for (let delay = FIRST_DELAY_MS; !signal.aborted; delay = Math.min(delay * 2, LONGEST_DELAY_MS)) {
      const started = performance.now();
      engine.state = "running";
      await runOnce(target, publicUrl);
      if (signal.aborted) return;
      if (performance.now() - started > LONGEST_DELAY_MS) delay = FIRST_DELAY_MS;
      engine.state = "restarting";
      progress({
        message: `The engine stopped. It starts again in ${delay / 1000} s.`,
        event: { name: "engine_stopped", level: "error", fields: { restart_ms: delay } },
      });
      await sleep(delay, undefined, { signal }).catch(() => {});
    }
  })();
  return engine;
}
