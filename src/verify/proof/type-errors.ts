// A TypeScript fix may change only types. Its tests then pass on the old source, and only a type checker objects.
import { posix } from "node:path";
import type { Check, ProofClaim, Reason } from "../../core/records/evidence.ts";
import { foldersUpFrom } from "../runners/packages/workspace.ts";
import { findCompileError } from "./compile-errors.ts";
import { treeAt } from "./detect.ts";
import type { JudgementBuilder } from "./judgement-builder.ts";
import { because, type FailedItem } from "./reasons.ts";
import type { RepeatableRun } from "./repeatable-run.ts";
import type { SuiteRuns } from "./suite-runs.ts";

const TYPESCRIPT = /\.[cm]?tsx?$/;

/** The reason to give if the patch's tests have type errors on the old source, and none on the fix. */
export async function explainByTypes(
  builder: JudgementBuilder,
  allRuns: readonly SuiteRuns[],
  kind: ProofClaim,
): Promise<Reason | undefined> {
  const errors = await builder.tryEach(allRuns, async ({ red, green, testFiles }) => {
    const files = testFiles.filter((path) => TYPESCRIPT.test(path));
    if (!red || files.length === 0) return [];
    return (await askTestCommand(red, green, files)) ?? (await askCompiler(builder, red, green, files)) ?? [];
  });
  const found = errors.flat();
  if (found.length === 0) return undefined;
  const isMissing = kind === "bug" && found.some(({ failure }) => failure?.cause === "missing");
  return isMissing ? because.redByAbsence(found) : because.redByCompileError(found);
}

/** The test command may check types besides running the tests. */
async function askTestCommand(
  { checkout, commit, results }: RepeatableRun,
  green: RepeatableRun,
  files: readonly string[],
): Promise<FailedItem | undefined> {
  const run = { name: "the checkers on the old source", grafted: commit, only: results.files, withCheckers: true };
  return findMendedError((await checkout.runTests(run)).check, green.results.check, files);
}

/** Many projects check types in a script of its own. This runs the project's compiler with the tests' tsconfig.json. */
async function askCompiler(
  { context }: JudgementBuilder,
  red: RepeatableRun,
  green: RepeatableRun,
  files: readonly string[],
): Promise<FailedItem | undefined> {
  const { paths } = await treeAt(context.bench.git, red.commit);
  const around = files.flatMap((file) => foldersUpFrom(posix.dirname(file)));
  const cwd = around.find((folder) => paths.has(posix.join(folder, "tsconfig.json")));
  if (!cwd) return undefined;
  const command = "npx --no-install --offline tsc --noEmit --pretty false";
  const before = await red.checkout.runCommand({ name: "the types on the old source", command, cwd }, red.commit);
  if (!findCompileError(before.log, files)) return undefined;
  const after = await green.checkout.runCommand({ name: "the types on the fix", command, cwd }, green.commit);
  // After a crash or a new syntax error, the compiler says nothing of the tests.
  const errors = after.log.match(/error TS\d+.*/g) ?? [];
  const hasEnded = after.exit_code === 0 || (errors.length > 0 && errors.every((each) => before.log.includes(each)));
  return hasEnded ? findMendedError(before, after, files) : undefined;
}

function findMendedError(before: Check, after: Check, files: readonly string[]): FailedItem | undefined {
  const failure = findCompileError(before.log, files);
  return failure && !findCompileError(after.log, files) ? { id: before.command, failure } : undefined;
}
