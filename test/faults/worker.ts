import { fork } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import type { Boundary, Order, Report } from "./protocol.ts";

/** A real process that runs the engine, one boundary at a time. */
export function startWorker(file: string, cwd: string, env: NodeJS.ProcessEnv, clock: () => Date) {
  const child = fork(file, [String(clock().getTime())], {
    cwd,
    env: { ...process.env, ...env },
    // It lives too briefly for optimising to pay.
    execArgv: ["--no-opt", "--single-threaded"],
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const order = (message: Order) => child.send(message, () => {});
  const closed = once(child, "close");
  const errors: string[] = [];
  let stderr = "";
  let arrive: (boundary: Boundary | undefined) => void;
  child.stderr.setEncoding("utf8").on("data", (text) => {
    stderr += text;
  });
  child.on("message", (report: Report) =>
    "boundary" in report ? arrive(report.boundary) : errors.push(...report.broke),
  );
  child.on("close", (status) => {
    if (status) errors.push(`exit ${status}: ${stderr}`);
    worker.isAlive = false;
    arrive(undefined);
  });

  const worker = {
    isAlive: true,
    wasKilled: false,
    /** Where it stands now. */
    boundary: undefined as Boundary | undefined,
    /** The steps that broke, and its last words if it failed. */
    errors,
    /** Lets it run to its next boundary, or to its end. */
    async next(beat = false) {
      if (!worker.isAlive) return undefined;
      if (worker.boundary) order({ go: { now: clock().getTime(), beat } });
      worker.boundary = await new Promise((resolve) => {
        arrive = resolve;
      });
      return worker.boundary;
    },
    async kill() {
      worker.wasKilled = true;
      child.kill("SIGKILL");
      await closed;
    },
    freeze: () => child.kill("SIGSTOP"),
    thaw: () => child.kill("SIGCONT"),
    timeOut: () => order({ timeOut: true }),
  };
  return worker;
}

export type Worker = ReturnType<typeof startWorker>;
