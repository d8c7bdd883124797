import type { CaseRun } from "../../../core/cases/plan.ts";
import { parseJson } from "../../../core/parse/json.ts";
import { milliseconds } from "../../../core/time/duration.ts";
import { packageFile } from "../../../system/package-files.ts";
import { describeEnding } from "../../../system/process.ts";
import type { Sandbox } from "../../../system/sandbox/index.ts";
import { withScratch } from "../../../system/scratch.ts";
import { checkoutEnvironment } from "../../tools-folder.ts";
import { findChromium } from "../browser/chromium.ts";
import type { LoadedCase } from "../load.ts";
import { listBaselines } from "./assertions/index.ts";
import { buildConfinement, usesLiveData } from "./confinement.ts";
import { blockedOutcome } from "./execute.ts";
import { redactOutcome } from "./redact.ts";
import type { CaseJob, RawOutcome } from "./running-case.ts";
import { localPortsIn, READY_DEADLINE } from "./services.ts";

const SLACK_MS = 60_000;
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface CaseContext {
  /** The user's own working tree, or a checkout that is set up. */
  root: string;
  /** The home folder for sandboxed code. */
  home: string;
  /** Further paths that must be readable in the sandbox, such as the git objects that a checkout borrows. */
  readable: readonly string[];
  sandbox: Sandbox;
  /** For a trigger or probe that sets no limit of its own. */
  timeoutMs: number;
  signal: AbortSignal;
}

/** Runs one case and judges it. A fault in the case becomes its verdict. It throws only when it is interrupted. */
export async function runCase(context: CaseContext, loaded: LoadedCase): Promise<CaseRun> {
  const started = performance.now();
  const outcome = await withScratch((tmp) => runInChild(context, loaded, tmp));
  return {
    ...(await redactOutcome(outcome, loaded.constraints)),
    duration_ms: Math.round(performance.now() - started),
  };
}

/** The resources that a case cannot share, such as "port 3000". Cases that have none in common may run in parallel. */
export function listExclusiveResources({ sandbox }: CaseContext, loaded: LoadedCase): string[] {
  const { exclusive = [], services = [], trigger, expects, env } = loaded;
  if (sandbox.name === "bubblewrap" && !usesLiveData(loaded)) return exclusive;
  // Without a loopback of its own, a case competes for every port that it gives by number.
  const ports = [
    ...services.map(({ ready }) => Number(ready.port)).filter(Boolean),
    ...localPortsIn(JSON.stringify([services, trigger, expects.map(({ probe }) => probe), env])),
  ];
  return [...new Set([...exclusive, ...ports.map((port) => `port ${port}`)])];
}

async function runInChild(context: CaseContext, loaded: LoadedCase, tmp: string): Promise<RawOutcome> {
  const { root, sandbox, timeoutMs, signal } = context;
  const { source: _, ...definition } = loaded;
  const credentials = usesLiveData(loaded) ? loaded.constraints.env : [];
  const unset = credentials.find((name) => !process.env[name]);
  if (unset) return { ...blockedOutcome(loaded, `it needs the variable ${unset}, which is not set`), log: "" };
  const browser = loaded.trigger.browser && findChromium();
  if (browser && "missing" in browser) return { ...blockedOutcome(loaded, browser.missing), log: "" };

  const baselines = await readBaselines(loaded);
  const job: CaseJob = { definition, root, tmp, timeoutMs, baselines, chromium: browser?.program };
  const result = await sandbox.run(
    {
      argv: [process.execPath, packageFile("dist/case-runner.mjs")],
      input: JSON.stringify(job),
      cwd: root,
      env: checkoutEnvironment(root, credentials),
      timeoutMs: totalTimeoutMs(job),
      signal,
    },
    buildConfinement({ ...context, readable: [...context.readable, ...(browser?.readable ?? [])] }, loaded, tmp),
  );
  const outcome = result.exitCode === 0 ? (parseJson(result.stdout) as RawOutcome | undefined) : undefined;
  return (
    outcome ?? {
      ...blockedOutcome(loaded, `the process that runs the case ${describeEnding(result)}`),
      log: result.log,
    }
  );
}

/** Baselines are read from the same commit as the case, so that a patch cannot bring its own expected output. */
async function readBaselines({ expects, source }: LoadedCase): Promise<CaseJob["baselines"]> {
  const paths = expects.flatMap(({ assert, wait }) => (wait ? [assert, wait.until] : [assert]).flatMap(listBaselines));
  const contents = await source.read(paths);
  return Object.fromEntries(
    contents.flatMap((content, index) => (content ? [[paths[index], content.toString("base64")]] : [])),
  );
}

/** The steps' time limits plus a minute. It only ends a process that is stuck, say in a regular expression. */
function totalTimeoutMs({ definition: { services = [], trigger, expects }, timeoutMs }: CaseJob): number {
  const limits = [
    ...services.map(({ ready }) => ready.deadline ?? READY_DEADLINE),
    trigger.timeout,
    ...expects.map(({ wait, probe }) => wait?.deadline ?? probe.timeout),
  ];
  const total = limits.reduce((sum, limit) => sum + (limit ? milliseconds(limit) : timeoutMs), SLACK_MS);
  return Math.min(total, MAX_TIMER_MS);
}
