import type { Check, Reason } from "../../core/records/evidence.ts";
import { lastLines, listOf, oneLine } from "../../core/text.ts";
import { explainMissingToolchain } from "../runners/compiled/missing-toolchain.ts";
import { NODE_CURE } from "../runners/packages/node-version.ts";
import type { Failure } from "../runners/runner.ts";

const MAX_LISTED = 5;
const LOG_LINES = 15;

/** A test or a file, with its failure where it has one. */
export interface FailedItem {
  id: string;
  failure?: Failure;
}

type MakeReason = (code: string, message: string) => Reason;
const fail: MakeReason = (code, message) => ({ code, message, verdict: "fail" });
const blocked: MakeReason = (code, message) => ({ code, message, verdict: "blocked" });
const unobserved: MakeReason = (code, message) => ({ code, message, verdict: "unobserved" });

function formatList(items: readonly (FailedItem | string)[]): string {
  const lines = items.slice(0, MAX_LISTED).map((item) => {
    if (typeof item === "string") return item;
    return oneLine(item.id, 200) + (item.failure ? `: ${oneLine(item.failure.message, 200)}` : "");
  });
  if (items.length > MAX_LISTED) lines.push(`and ${items.length - MAX_LISTED} more`);
  return lines.map((line) => `\n- ${line}`).join("");
}

function describeCheck({ name, command, reason, log }: Check, usualAdvice: string): string {
  const advice = explainMissingToolchain(log) ?? usualAdvice;
  const end = lastLines(log, LOG_LINES).slice(-2000);
  return `\`${command}\` (${name}) ${reason ?? "exited with code 0"}. ${advice}${end && ` From its log:\n${end}`}`;
}

/** A linter often runs first, and the tests' output would bury what it said. */
function upToFirstError(check: Check): Check {
  const lines = check.log.split("\n");
  const at = lines.findIndex((line) => /^\s*(\d+:\d+\s+error\b|✖)|\berror TS\d|^Error: /.test(line));
  return at < 0 ? check : { ...check, log: lines.slice(0, at + LOG_LINES - 3).join("\n") };
}

function listingReason(
  kind: MakeReason,
  code: string,
  text: string,
): (items: readonly (FailedItem | string)[]) => Reason {
  return (items) => kind(code, text + formatList(items));
}

function describeSetting(key: string, suite: string | undefined): string {
  return suite ? `the ${key} of the suite ${suite}` : `checks.test.${key}`;
}

/** Every reason for which a proof may not pass. Codes are stable, and each message says what to do differently. */
export const because = {
  otherPlatform: (wanted: string, here: string): Reason =>
    blocked("other_platform", `The fix has to be shown on ${wanted}, and this is ${here}. Prove it on ${wanted}.`),
  runnerUnknown: (known: string[], suite?: string): Reason =>
    blocked(
      "runner_unknown",
      `No test runner was recognised. Set ${describeSetting("runner", suite)} (${listOf(known, "or")}) and ${describeSetting("command", suite)} in hearsay.yaml.`,
    ),
  suiteMissing: (name: string, cwd: string): Reason =>
    blocked("suite_missing", `The suite ${name} runs in ${cwd}, which holds no files. Mend its cwd in checks.suites.`),
  policyChanged: listingReason(
    blocked,
    "policy_changed",
    "The patch changes the rules that judge it. Leave these as they are:",
  ),
  testSetupChanged: listingReason(
    blocked,
    "test_setup_changed",
    "The patch changes how the checks are run. Leave these scripts and settings as they are, or ask an owner to agree:",
  ),

  setupFailed: (check: Check): Reason =>
    blocked("setup_failed", describeCheck(check, "Make checks.setup work in a fresh checkout.")),
  managerMissing(check: Check): Reason {
    const [, needed, found] = check.log.match(/requires at least Node\.js v(\S+)\n.* v(\S+)/) ?? [];
    if (needed)
      return blocked(
        "setup_failed",
        `The ${check.name} needs Node ${needed} or later, and this is ${found}. ${NODE_CURE}`,
      );
    const advice =
      "The project's package manager could not be fetched from your npm registry and started. Install it yourself, and give checks.setup.";
    return blocked("setup_failed", describeCheck(check, advice));
  },
  nodeUnsupported: (mismatch: string): Reason =>
    blocked("node_unsupported", `${mismatch} ${NODE_CURE} Or ask an owner to agree to a proof on this one.`),
  cannotStart: (check: Check): Reason =>
    blocked("command_missing", describeCheck(check, "Install the program that it needs, or have checks.setup do so.")),
  timedOut: (check: Check): Reason =>
    unobserved("timed_out", describeCheck(check, "Remove whatever hangs, and give a test that waits a time limit.")),
  noTool(check: Check, seen: string, suite: string | undefined, isUnknown: boolean): Reason {
    const advice = `${seen} Set ${describeSetting("command", suite)} in hearsay.yaml to a command that starts the tests. If their tool can write JUnit XML or TAP, set ${describeSetting("runner", suite)} to junit or tap.`;
    const message = describeCheck(check, advice);
    return isUnknown ? blocked("runner_unknown", message) : unobserved("no_report", message);
  },
  noReport: (check: Check, seen = "It left no test results."): Reason =>
    unobserved("no_report", describeCheck(check, `${seen} Make sure that it gets as far as the tests.`)),
  stepsFailed: (check: Check, steps: readonly string[]): Reason =>
    fail(
      "test_command_failed",
      describeCheck(upToFirstError(check), `Mend what these report, which passed before:${formatList(steps)}\n`),
    ),
  testCommandFailed: (check: Check): Reason =>
    fail("test_command_failed", describeCheck(check, "No test failed, so mend whatever else the command checks.")),
  requiredFailed: (check: Check): Reason =>
    fail("required_check_failed", describeCheck(check, "Mend what it reports.")),

  noChange: (): Reason => fail("no_change", "The two commits hold the same files. Commit the fix and its test."),
  noSuite: (): Reason =>
    fail("no_test", "The patch touches no suite's paths, so it brings no test. Add one that fails without the fix."),
  noTest(commands: string[], notRun: string[]): Reason {
    const quoted = commands.map((command) => `\`${command}\``);
    const message = `The patch brings no test that ${listOf(quoted, "or")} runs. Add one, beside the others, that fails without the fix.`;
    return fail("no_test", message + (notRun.length > 0 ? ` No test result came from:${formatList(notRun)}` : ""));
  },
  neverLoads: listingReason(
    blocked,
    "test_cannot_run",
    "These do not build or load here, with or without the fix. The project may need another toolchain or set-up:",
  ),
  notRed: listingReason(
    fail,
    "not_red",
    "No test fails on the old source. Assert what the report describes, through the same steps. These pass without the fix:",
  ),
  redByAbsence: listingReason(
    fail,
    "red_for_missing_code",
    "These fail on the old source only because a file or symbol is missing. Show the bug through an interface that the old source has. If the patch adds a feature, say so with --feature:",
  ),
  redByCompileError: listingReason(
    blocked,
    "red_for_compile_error",
    "With the old source these do not compile, so no test could show the bug by running. If that error is the bug, ask an owner to agree:",
  ),
  redByTestError: listingReason(
    fail,
    "red_for_test_error",
    "On the old source these break in their own code. Assert on the value before using it, so that an assertion fails:",
  ),
  redByReading: listingReason(
    fail,
    "test_reads_source",
    "These look at the source's text. Run the code, and assert on what it does:",
  ),
  redUnseen: listingReason(
    unobserved,
    "red_unobserved",
    "On the old source these were skipped, or never finished. Make them run there, and fail by an assertion:",
  ),
  notGreen: listingReason(
    fail,
    "not_green",
    "These have to pass with the fix, and fail. Change the source until they pass:",
  ),
  notRun: listingReason(
    unobserved,
    "test_not_run",
    "These were skipped or gave no result. Remove any skip, and anything that ends the process early:",
  ),
  nothingPassed: (): Reason =>
    unobserved("test_not_run", "No test passes, so nothing shows that the patch is harmless. Mend the suite first."),
  flaky: listingReason(
    unobserved,
    "flaky",
    "These give different results on the same code. Make them independent of time, chance and order:",
  ),
  broke: listingReason(
    fail,
    "broke_tests",
    "These did not fail before, and now do. Keep the behaviour that they check:",
  ),
  expectationCorrected: listingReason(
    blocked,
    "expectation_changed",
    "The patch corrects what these expect: their old versions fail with the fix, and their new ones fail on the old source. If the old behaviour was the bug, ask an owner to agree:",
  ),
  expectationLoosened: listingReason(
    blocked,
    "expectation_changed",
    "The patch loosens or drops these: they fail with the fix, and what replaces them shows no bug in the old source. Keep the old behaviour, or ask an owner to agree:",
  ),
  testsWeakened: listingReason(
    blocked,
    "expectation_changed",
    "The patch weakens these, though they pass with the fix as they were. Put their assertions back, or ask an owner to agree:",
  ),
  stepsNeedEdits: listingReason(
    blocked,
    "expectation_changed",
    "With the fix, these reject the base's tests and accept only the edited ones. Keep the old types and names, or ask an owner to agree:",
  ),
  testsRemoved: listingReason(
    blocked,
    "tests_removed",
    "The patch deletes or skips tests that passed, and no other test makes their assertions. Put them back, or ask an owner to agree:",
  ),
  disarmed: listingReason(fail, "assertions_disarmed", "Tests cannot be trusted to fail. Leave the test tools alone:"),

  noStoredTest: (): Reason =>
    unobserved("no_regression_test", "The proof holds no regression test, so a person has to check this release."),
  regressed: listingReason(fail, "regressed", "The bug shows in this release. Roll it back or fix it again:"),
  releaseDisarmed: listingReason(
    unobserved,
    "assertions_disarmed",
    "In this release a pass shows nothing. Check it by hand:",
  ),
  cannotJudge: listingReason(
    blocked,
    "test_cannot_run",
    "The stored test no longer fits this release, so it shows nothing. Check the release by hand:",
  ),
};

/** For a sandboxed run that left no results because it lacked the network, or something installed. */
export function withOfflineHint(reason: Reason): Reason {
  const advice =
    "The sandbox gives tests no network and hides your home folder. Put downloads in checks.setup, or list what is already installed in sandbox_paths.read.";
  return { ...reason, message: `${reason.message}\n${advice}` };
}

export function withNodeHint(reason: Reason, mismatch: string): Reason {
  return { ...reason, message: `${reason.message}\nThe likely cause: ${mismatch} ${NODE_CURE}` };
}

/** The reason for a command that timed out or could not start. Undefined if it ran to its end. */
export function reasonIfUnfinished(check: Check): Reason | undefined {
  if (check.result === "unobserved") return because.timedOut(check);
  return check.result === "blocked" ? because.cannotStart(check) : undefined;
}
