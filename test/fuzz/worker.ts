import { openSync, writeSync } from "node:fs";
import { HearsayError } from "../../src/core/errors.ts";
import type { Job, Outcome } from "./fuzzer.ts";
import { textOf } from "./mutate.ts";
import { TARGETS } from "./targets/index.ts";

/** Shows that each kind of fault is caught. */
const FAULTY: Record<string, (text: string) => unknown> = {
  throws: (text) => JSON.parse(text),
  hangs: (text) => /^(a+)+$/.test(text),
  grows: (text) => Array.from({ length: 1000 }, () => new Array(1e6).fill(text)),
};

const progress = openSync(process.argv[2] ?? "", "r+");

async function faultIn({ target, inputs, capMs }: Job): Promise<string | undefined> {
  const parse = TARGETS[target]?.parse ?? FAULTY[target];
  if (!parse) return `no target is called ${target}`;
  for (const [index, input] of inputs.entries()) {
    writeSync(progress, new Uint32Array([index]), 0, 4, 0);
    const start = process.cpuUsage();
    try {
      await parse(textOf(input));
    } catch (error) {
      if (!(error instanceof HearsayError)) return String((error as Error).stack ?? error).slice(0, 400);
    }
    const spent = Math.round(process.cpuUsage(start).user / 1000);
    if (spent > capMs) return `it took ${spent} ms of CPU`;
  }
  return undefined;
}

process.on("message", async (job: Job) => process.send?.({ fault: await faultIn(job) } satisfies Outcome));
process.send?.("ready");
