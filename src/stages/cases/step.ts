import { posix } from "node:path";
import type { Proposal } from "../../core/cases/candidate.ts";
import type { Proof } from "../../core/records/evidence.ts";
import { oneLine } from "../../core/text.ts";
import type { Step } from "../../domain/step.ts";
import { provenAttempt } from "../../domain/tasks/patch.ts";
import { proposeCandidates } from "../../store/candidates.ts";
import { rowsWhere } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { getTask } from "../../store/tasks.ts";
import { shellQuote } from "../../system/process.ts";
import { redact } from "../../system/redaction/index.ts";
import { regressionTests } from "../../verify/proof/results.ts";
import { checkName } from "../../verify/proof/suite-config.ts";
import { escapeGlob, slugify } from "./drafts.ts";

/** Something that really broke once outranks most of what is only promised or used. */
const SCORE = 0.9;
/** Commands that run just the files put after them. Any other is kept whole, which is slower but not wrong. */
const TAKES_FILES = /^(npx )?(node --test|vitest( run)?|jest|mocha|(python3? -m )?pytest)( --?[\w-]+=\S+| -q)*$/;
const TEST_PASSES = { target: "the regression test", probe: "trigger", assert: { exit_code: 0 } };

/** Drafts a candidate from every repaired failure. It reads the task and never moves it. */
export const draftCaseStep: Step = {
  name: "draft_case",
  role: "maintenance",
  permission: "check",
  async survey({ store }, subject) {
    const tasks = await listUndraftedRepairs(store.db, subject);
    return tasks.map((task_id) => ({ subject: task_id, action: "draft a case from its fix" }));
  },
  async run({ store }, task_id) {
    const proposal = await draftRepair(store.db, task_id);
    const [added] = await store.transaction((tx) => proposeCandidates(tx, [proposal], store.now()));
    return added ? `drafted the candidate case ${added.candidate_id}` : "its candidate case was drafted already";
  },
};

function repairKey(task_id: string): string {
  return `repair ${task_id}`;
}

/** The tasks, open or ended, whose fix was verified in a release and has no candidate yet. */
async function listUndraftedRepairs(db: Db, only?: string): Promise<string[]> {
  const query = rowsWhere(db, "verifications", { task_id: only })
    .select(["task_id", "judgement"])
    .where((row) =>
      row(row(row.val(repairKey("")), "||", row.ref("task_id")), "not in", row.selectFrom("candidates").select("key")),
    )
    .orderBy("checked_at");
  const passed = (await query.execute()).filter(({ judgement }) => judgement.verdict === "pass");
  return [...new Set(passed.map(({ task_id }) => task_id))];
}

/** A candidate may end up in git, so its words come from the triager's contract and never from a report. */
async function draftRepair(db: Db, id: string): Promise<Proposal> {
  const task = await getTask(db, id);
  const { task_id, contract, release } = task;
  const { proof, files } = await provenAttempt(db, task);
  const command = regressionCommand(proof);
  return {
    key: repairKey(task_id),
    origin: "repair",
    entrypoint: command ? oneLine(`test ${command}`, 200) : `task ${task_id}`,
    scenario: await redact(contract.acceptance.join("; ")),
    why: `the ${contract.kind === "bug" ? "fix" : "feature"} of ${task_id} was verified in ${release}`,
    score: SCORE,
    priority: contract.kind === "bug" ? "P1" : "P2",
    draft_case: {
      id: slugify(await redact(contract.goal)),
      origin: task_id,
      covers: files.map(escapeGlob),
      ...(command && { trigger: { run: command }, expects: [TEST_PASSES] }),
    },
  };
}

/** The command that ran the regression tests in the proof. Undefined if an owner waived the need for a test. */
function regressionCommand(proof: Proof): string | undefined {
  const tests = regressionTests(proof);
  const commands = [...new Set(tests.map(({ suite }) => suite))].flatMap((suite) => {
    const check = proof.checks.find(({ name }) => name === checkName({ name: suite }, "the suite on the fix"));
    if (!check) return [];
    const files = tests.filter((test) => test.suite === suite).map(({ file }) => file);
    const words = [...new Set(files)].map((file) => posix.relative(check.cwd ?? ".", file).replace(/^-/, "./-"));
    const line = TAKES_FILES.test(check.command) ? [check.command, ...words.map(shellQuote)].join(" ") : check.command;
    return check.cwd ? `cd ${shellQuote(check.cwd)} && ${line}` : line;
  });
  return commands.length > 1 ? commands.map((line) => `(${line})`).join(" && ") : commands[0];
}
