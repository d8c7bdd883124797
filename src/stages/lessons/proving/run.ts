import { isAdmitted } from "../../../core/cases/case.ts";
import { HearsayError } from "../../../core/errors.ts";
import type { Check } from "../../../core/records/evidence.ts";
import { oneLine } from "../../../core/text.ts";
import { milliseconds } from "../../../core/time/duration.ts";
import { type LoadedCase, loadCases } from "../../../verify/cases/load.ts";
import { usesLiveData } from "../../../verify/cases/run/confinement.ts";
import { runCase } from "../../../verify/cases/run/index.ts";
import { filesAt } from "../../../verify/cases/source.ts";
import type { ProofContext } from "../../../verify/context.ts";
import { execute, notRun, type Subject } from "../../../verify/execute.ts";
import { runSetup } from "../../../verify/proof/index.ts";

const CASE = /^(?:case|hearsay verify --case)[ =]+(\S+)$/;
/** How shells, interpreters and build tools say that what they were asked to run is not there. */
const NOT_THERE =
  /command not found|: not found$|cannot find (module|package)|ModuleNotFoundError|No module named|cannot import name|does not provide an export named|can't open file|^(\S*\/)?(ba|da|z)?sh: .*(cannot open|can't open|no such file)|missing script|No rule to make target|Could not find '|file or directory not found|no tests? (files )?(ran|found)|no test target named/i;
const NO_FILE = /ENOENT|no such file|FileNotFound|cannot open|does not exist/i;

/** A lesson's check, ready to run. `text` is where the names of its files are looked for. */
export interface Runnable {
  verification: string;
  text: string;
  case?: LoadedCase;
}

/** The check, with its case as the first of `commits` that has it defines it; or else why it cannot run. */
export async function runnable(
  { bench }: ProofContext,
  verification: string,
  commits: readonly string[],
): Promise<Runnable | string> {
  const name = CASE.exec(verification)?.[1] ?? verification;
  if (/\s/.test(name)) return { verification, text: verification };
  for (const commit of commits) {
    const cases = await loadCases(filesAt(bench.git, commit)).catch((error: unknown) => {
      if (error instanceof HearsayError) return error.message;
      throw error;
    });
    if (typeof cases === "string" && name !== verification) return cases;
    const found = Array.isArray(cases) && cases.find(({ id, file }) => id === name || file === name);
    if (!found) continue;
    if (usesLiveData(found) && !isAdmitted(found)) return `the case ${name} uses live data, and is not admitted`;
    const { source: _, file: __, ...definition } = found;
    return { verification, text: JSON.stringify(definition), case: found };
  }
  return name === verification ? { verification, text: verification } : `no committed case has the id ${name}`;
}

/**
 * Runs the check in a fresh, set-up checkout of `files`. It is `fail` only if it ran and objected: a failure for want
 * of a program, a module or one of the `absent` files is `blocked`.
 */
export async function runAt(
  context: ProofContext,
  check: Runnable,
  { files, absent = [], ...rest }: Pick<Subject, "name" | "revision"> & { files: string; absent?: string[] },
): Promise<Check> {
  const subject = { ...rest, command: check.verification };
  const dir = await context.bench.checkout(files);
  const setup = await runSetup(context, dir, files);
  if (setup && setup.result !== "pass")
    return { ...setup, ...subject, result: "blocked", reason: `the set-up \`${setup.command}\` ${setup.reason}` };

  const ran = check.case
    ? await caseCheck(context, check.case, subject, dir)
    : (await execute(context, { ...subject, dir })).check;
  if (ran.result === "pass") return ran;
  const lack = ran.log
    .split("\n")
    .find((line) => NOT_THERE.test(line) || (NO_FILE.test(line) && absent.some((path) => line.includes(path))));
  if (!lack) return ran;
  return { ...ran, result: "blocked", reason: `something is missing: ${oneLine(lack.replaceAll(`${dir}/`, ""), 200)}` };
}

async function caseCheck(context: ProofContext, loaded: LoadedCase, subject: Subject, root: string): Promise<Check> {
  const { bench, policy, sandbox, signal, progress } = context;
  progress(`Running ${subject.name}`);
  const timeoutMs = milliseconds(policy.checks.timeout);
  const place = { root, home: bench.home, readable: bench.objectDirs, sandbox, signal, timeoutMs };
  const { verdict, reason, log, duration_ms } = await runCase(place, loaded);
  return { ...notRun(subject, "", sandbox.name), result: verdict, reason, duration_ms, log };
}
