import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "vite";
import type { Input } from "./mutate.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const HEAP_MB = 256;
/** A worker can count its CPU time only once a parser returns. The clock allows for a busy machine. */
const CLOCK_ALLOWANCE = 10;

export interface Job {
  target: string;
  inputs: readonly Input[];
  /** CPU time for each input. */
  capMs: number;
}

/** What went wrong, if anything. */
export type Outcome = { fault?: string };

export interface Finding {
  input: Input;
  fault: string;
}

/** Feeds parsers in a worker. It is a process, because a thread that runs out of memory can end its parent too. */
export class Fuzzer {
  readonly #script: string;
  /** Holds the number of the current input, for when the worker can no longer answer. */
  readonly #progress: string;
  #worker: ChildProcess | undefined;

  private constructor(dir: string) {
    this.#script = join(dir, "out", "worker.mjs");
    this.#progress = join(dir, "progress");
  }

  /** Node 20 cannot run TypeScript, so the worker is bundled first. */
  static async build(): Promise<Fuzzer> {
    const dir = mkdtempSync(join(tmpdir(), "fuzz-"));
    symlinkSync(join(ROOT, "node_modules"), join(dir, "node_modules"));
    const output = { entryFileNames: "[name].mjs", chunkFileNames: "[name]-[hash].mjs" };
    await build({
      root: ROOT,
      configFile: false,
      logLevel: "error",
      build: { ssr: "test/fuzz/worker.ts", outDir: join(dir, "out"), rolldownOptions: { output } },
    });
    return new Fuzzer(dir);
  }

  /** The first input that throws anything but a HearsayError, or goes over the cap on time or memory. */
  async run(job: Job): Promise<Finding | undefined> {
    writeFileSync(this.#progress, Buffer.alloc(4));
    const worker = this.#worker ?? (await this.#start());
    const watch = new AbortController();
    worker.send(job);
    const { fault } = await Promise.race([
      once(worker, "message", watch).then(([outcome]) => outcome as Outcome),
      once(worker, "exit", watch).then(([, signal]) => ({ fault: `it ran out of memory, or crashed (${signal})` })),
      this.#hang(job.capMs * CLOCK_ALLOWANCE, watch.signal),
    ]).finally(() => watch.abort());
    if (fault === undefined) return undefined;
    const input = job.inputs[this.#current()] ?? [""];
    await this.stop();
    return { input, fault };
  }

  async stop(): Promise<void> {
    if (this.#worker?.kill("SIGKILL")) await once(this.#worker, "exit");
    this.#worker = undefined;
  }

  async #start(): Promise<ChildProcess> {
    const execArgv = [`--max-old-space-size=${HEAP_MB}`];
    this.#worker = fork(this.#script, [this.#progress], { execArgv, stdio: "ignore" });
    const [first] = await Promise.race([once(this.#worker, "message"), once(this.#worker, "exit")]);
    if (first !== "ready") throw new Error(`The worker did not start. To see why, run: node ${this.#script}`);
    return this.#worker;
  }

  #current(): number {
    return readFileSync(this.#progress).readUInt32LE();
  }

  #hang(ms: number, signal: AbortSignal): Promise<Outcome> {
    let last = 0;
    return new Promise((resolve) => {
      const timer = setInterval(() => {
        if (this.#current() === last) resolve({ fault: `it was still running after ${ms} ms` });
        last = this.#current();
      }, ms);
      signal.addEventListener("abort", () => clearInterval(timer));
    });
  }
}
