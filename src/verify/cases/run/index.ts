import type { CaseRun } from "../../../core/cases/plan.ts";
import { milliseconds } from "../../../core/time/duration.ts";
import { untrustedEnvironment } from "../../../system/environment.ts";
import { packageFile } from "../../../system/package-files.ts";
import { describeEnding } from "../../../system/process.ts";
import type { Sandbox } from "../../../system/sandbox/index.ts";
import { createScratch, removeScratch } from "../../../system/scratch.ts";
import { findChromium } from "../browser/chromium.ts";
import type { LoadedCase } from "../load.ts";
import { baselinesOf } from "./assertions/index.ts";
import { conceal } from "./conceal.ts";
import { confinementOf, usesLiveData } from "./confinement.ts";
import { notRun } from "./play.ts";
import { type Job, type Outcome, parseJson } from "./scene.ts";
import { localPortsIn, READY_DEADLINE } from "./services.ts";

const SLACK_MS = 60_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Where cases run. */
export interface CaseContext {
  /** The user's own working tree, or a checkout that is set up. */
  root: string;
  /** Stands in for the home folder in a sandbox. */
  home: string;
  /** Further paths that a sandbox has to show, such as the objects that a checkout borrows. */
  readable: readonly string[];
  sandbox: Sandbox;
  /** For a trigger or probe that sets no limit of its own. */
  timeoutMs: number;
  signal: AbortSignal;
}

/** Exercises one case and judges it. Whatever goes wrong in the case is its verdict; only an interruption throws. */
export async function runCase(context: CaseContext, loaded: LoadedCase): Promise<CaseRun> {
  const started = performance.now();
  const tmp = await createScratch();
  const outcome = await runInChild(context, loaded, tmp).finally(() => removeScratch(tmp));
  return { ...(await conceal(outcome, loaded.constraints)), duration_ms: Math.round(performance.now() - started) };
}

/** Names of things that the case cannot share. Cases that have none in common may run side by side. */
export function exclusiveNeeds({ sandbox }: CaseContext, loaded: LoadedCase): string[] {
  const { exclusive = [], services = [], trigger, expects, env } = loaded;
  if (sandbox.name === "bubblewrap" && !usesLiveData(loaded)) return exclusive;
  // Without a loopback of its own, a case competes for every port that it gives by number.
  const ports = [
    ...services.map(({ ready }) => Number(ready.port)).filter(Boolean),
    ...localPortsIn(JSON.stringify([services, trigger, expects.map(({ probe }) => probe), env])),
  ];
  return [...new Set([...exclusive, ...ports.map((port) => `port ${port}`)])];
}

async function runInChild(context: CaseContext, loaded: LoadedCase, tmp: string): Promise<Outcome> {
  const { root, sandbox, timeoutMs, signal } = context;
  const { source: _, ...definition } = loaded;
  const credentials = usesLiveData(loaded) ? loaded.constraints.env : [];
  const unset = credentials.find((name) => !process.env[name]);
  if (unset) return { ...notRun(loaded, `it needs the variable ${unset}, which is not set`), log: "" };
  const browser = loaded.trigger.browser && findChromium();
  if (browser && "missing" in browser) return { ...notRun(loaded, browser.missing), log: "" };

  const job: Job = {
    definition,
    root,
    tmp,
    timeoutMs,
    baselines: await readBaselines(loaded),
    chromium: browser?.program,
  };
  const result = await sandbox.run(
    {
      argv: [process.execPath, packageFile("dist/case-runner.mjs")],
      input: JSON.stringify(job),
      cwd: root,
      env: untrustedEnvironment(credentials),
      timeoutMs: longestRun(job),
      signal,
    },
    confinementOf({ ...context, readable: [...context.readable, ...(browser?.readable ?? [])] }, loaded, tmp),
  );
  const outcome = result.exitCode === 0 ? (parseJson(result.stdout) as Outcome | undefined) : undefined;
  return outcome ?? { ...notRun(loaded, `the process that runs the case ${describeEnding(result)}`), log: result.log };
}

/** From where the case itself was read, so that a change cannot bring its own expected output. */
async function readBaselines({ expects, source }: LoadedCase): Promise<Job["baselines"]> {
  const paths = expects.flatMap(({ assert, wait }) => (wait ? [assert, wait.until] : [assert]).flatMap(baselinesOf));
  const contents = await source.read(paths);
  return Object.fromEntries(
    contents.flatMap((content, index) => (content ? [[paths[index], content.toString("base64")]] : [])),
  );
}

/** Each step keeps its own limit. This one only ends a runner that is itself stuck, say in a regular expression. */
function longestRun({ definition: { services = [], trigger, expects }, timeoutMs }: Job): number {
  const limits = [
    ...services.map(({ ready }) => ready.deadline ?? READY_DEADLINE),
    trigger.timeout,
    ...expects.map(({ wait, probe }) => wait?.deadline ?? probe.timeout),
  ];
  const total = limits.reduce((sum, limit) => sum + (limit ? milliseconds(limit) : timeoutMs), SLACK_MS);
  return Math.min(total, LONGEST_TIMER_MS);
}
