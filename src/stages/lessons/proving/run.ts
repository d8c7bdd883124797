import { isAdmitted } from "../../../core/cases/case.ts";
import { HearsayError } from "../../../core/errors.ts";
import type { Check } from "../../../core/records/evidence.ts";
import { oneLine } from "../../../core/text.ts";
import { milliseconds } from "../../../core/time/duration.ts";
import { findCheckedCase, parseCaseCheck } from "../../../domain/lessons/parse.ts";
import type { Workbench } from "../../../system/git/workbench.ts";
import { type LoadedCase, loadCases } from "../../../verify/cases/load.ts";
import { usesLiveData } from "../../../verify/cases/run/confinement.ts";
import { runCase } from "../../../verify/cases/run/index.ts";
import { filesAt } from "../../../verify/cases/source.ts";
import type { ProofContext } from "../../../verify/context.ts";
import { type CheckSubject, execute, notRun } from "../../../verify/execute.ts";
import { runSetup } from "../../../verify/proof/setup.ts";

const MAX_NAMES = 20;
/** How JavaScript, Python, Go and Rust say that a name is not there. */
const UNKNOWN_NAME =
  /(?<![\w$])([\w$]+)\)? is not (?:a function|a constructor|defined)|(?:has no attribute|NameError: name) '(\w+)'|\.go:[\d:]+ undefined: (?:\w+\.)?(\w+)|(?:cannot find \w+|no \w+ named) `(\w+)`/g;
/** How shells, interpreters and build tools say that what they were asked to run is not there. */
const MISSING_PROGRAM =
  /command not found|: not found$|cannot find (module|package)|ModuleNotFoundError|No module named|cannot import name|does not provide an export named|can't open file|^(\S*\/)?(ba|da|z)?sh: .*(cannot open|can't open|no such file)|missing script|No rule to make target|Could not find '|file or directory not found|no tests? (files )?(ran|found)|no test target named/i;
const MISSING_FILE = /ENOENT|no such file|FileNotFound|cannot open|does not exist/i;

/** A lesson's check, ready to run. `text` is its command or its case as JSON, and is searched for file names. */
export interface RunnableCheck {
  verification: string;
  text: string;
  case?: LoadedCase;
}

/**
 * Turns a lesson's `verification` into a command or a case, or says why it cannot run. A case is read from the first of
 * `commits` that has it.
 */
export async function resolveCheck(
  { bench }: ProofContext,
  verification: string,
  commits: readonly string[],
): Promise<RunnableCheck | string> {
  const name = parseCaseCheck(verification) ?? verification;
  if (/\s/.test(name)) return { verification, text: verification };
  for (const commit of commits) {
    const cases = await loadCases(filesAt(bench.git, commit)).catch((error: unknown) => {
      if (error instanceof HearsayError) return error.message;
      throw error;
    });
    if (typeof cases === "string" && name !== verification) return cases;
    const found = Array.isArray(cases) && findCheckedCase(verification, cases);
    if (!found) continue;
    if (usesLiveData(found) && !isAdmitted(found)) return `the case ${name} uses live data, and is not admitted`;
    const { source: _, file: __, ...definition } = found;
    return { verification, text: JSON.stringify(definition), case: found };
  }
  return name === verification ? { verification, text: verification } : `no committed case has the id ${name}`;
}

/**
 * Runs the check in a fresh checkout of the commit `files`, after the set-up command. A failure that comes from a
 * missing program, a missing module or one of the `absent` files is `blocked`, not `fail`.
 */
export async function runAt(
  context: ProofContext,
  check: RunnableCheck,
  { files, ...rest }: Pick<CheckSubject, "name" | "revision"> & { files: string },
  absent: readonly string[] = [],
): Promise<Check> {
  const subject = { ...rest, command: check.verification };
  const dir = await context.bench.checkout(files);
  const setup = await runSetup(context, dir, files);
  if (setup && setup.result !== "pass")
    return { ...setup, ...subject, result: "blocked", reason: `the set-up \`${setup.command}\` ${setup.reason}` };

  const ran = check.case
    ? await runCaseAsCheck(context, check.case, subject, dir)
    : (await execute(context, { ...subject, dir })).check;
  if (ran.result === "pass") return ran;
  const lack = ran.log
    .split("\n")
    .find(
      (line) => MISSING_PROGRAM.test(line) || (MISSING_FILE.test(line) && absent.some((path) => line.includes(path))),
    );
  if (!lack) return ran;
  return { ...ran, result: "blocked", reason: `something is missing: ${oneLine(lack.replaceAll(`${dir}/`, ""), 200)}` };
}

async function runCaseAsCheck(
  context: ProofContext,
  loaded: LoadedCase,
  subject: CheckSubject,
  root: string,
): Promise<Check> {
  const { bench, policy, sandbox, signal, progress } = context;
  progress(`Running ${subject.name}`);
  const timeoutMs = milliseconds(policy.checks.timeout);
  const place = { root, home: bench.home, readable: bench.objectDirs, sandbox, signal, timeoutMs };
  const { verdict, reason, log, duration_ms } = await runCase(place, loaded);
  return { ...notRun(subject, "", sandbox.name), result: verdict, reason, duration_ms, log };
}

/**
 * A name that the log calls undefined and that appears nowhere in `commit`, so the check needs code from a later
 * commit. A name that does appear is not reported, since its being undefined may be the mistake itself.
 */
export async function findNameAddedLater({ git }: Workbench, log: string, commit: string): Promise<string | undefined> {
  const names = new Set([...log.matchAll(UNKNOWN_NAME)].flatMap((match) => match.slice(1).filter(Boolean)));
  names.delete("undefined");
  for (const name of [...names].slice(0, MAX_NAMES))
    if (!(await git.ask(["grep", "-l", "-I", "-w", "-F", "-e", name, commit, "--"]))) return name;
  return undefined;
}
