import type { GivenLesson } from "../../core/records/common.ts";
import type { Contract } from "../../core/records/task.ts";
import { isProgram } from "../../core/roles.ts";
import { count, dollars, shortCommit } from "../../core/text.ts";
import type { TaskView } from "../../operations/task/view.ts";
import { facts, lines, next, paragraphs, section, table, truncate } from "../terminal/layout.ts";
import { bold, cyan, dim, green, red, yellow } from "../terminal/style.ts";
import { presentAgenda } from "./agenda.ts";
import { presentJudgement, presentProof } from "./evidence.ts";
import { presentPlan } from "./plan/terminal.ts";

export function presentContract(contract: Contract): string {
  const { kind, goal, acceptance, exclusions, environment, budget, rollback, delegated } = contract;
  return facts({
    Goal: `${goal} ${dim(`(${kind})`)}`,
    Acceptance: acceptance.join("\n"),
    Excluded: exclusions.join("\n"),
    Environment: [environment.platform !== "any" && environment.platform, environment.notes].filter(Boolean).join(", "),
    Budget: `${count(budget.attempts, "attempt")} of ${budget.deadline}`,
    Rollback: rollback,
    Delegated:
      delegated &&
      `accepted by ${delegated.by ?? "a model"}${delegated.paths ? `, within ${delegated.paths.join(", ")}` : ""}`,
  });
}

export function lessonNames(lessons: readonly GivenLesson[] | null | undefined): string {
  return (lessons ?? []).map(({ lesson_id, proven }) => (proven ? lesson_id : `${lesson_id} (unproven)`)).join(", ");
}

function lessonsNote(lessons: readonly GivenLesson[] | null | undefined): string {
  return lessons?.length ? `${dim("lessons:")} ${lessonNames(lessons)}` : "";
}

function presentLessons({ lessons }: TaskView): string {
  const rows = lessons.map(({ lesson_id, proven, rule }) => [lesson_id, proven ? "proven" : yellow("unproven"), rule]);
  return section("Lessons in scope", table(rows));
}

function presentAttempts({ attempts }: TaskView): string {
  const rows = attempts.map(({ number, status, worker, report, files, failure, proof, lessons }) => {
    const notes = lines(
      worker,
      report?.hypothesis && `${dim("hypothesis:")} ${report.hypothesis}`,
      files.length > 0 && `${dim("scope:")} ${truncate(files.join(", "), 200)}`,
      ...(report?.risks ?? []).map((risk) => `${dim("risk:")} ${risk}`),
      lessonsNote(lessons),
      failure,
    );
    const label = status === "proven" && proof?.verdict !== "pass" ? "waived" : status;
    return [String(number), label, notes];
  });
  return section("Attempts", table(rows));
}

function presentRuns({ agent_runs, spent_usd }: TaskView): string {
  const rows = agent_runs.map(({ role, agent, sandbox, stop, cost_usd, reserved_usd, input_tokens, output_tokens }) => [
    role,
    `${agent}, ${sandbox === "none" ? "unconfined" : `in ${sandbox}`}`,
    stop ?? "unfinished",
    input_tokens === null ? "" : count(input_tokens + (output_tokens ?? 0), "token"),
    cost_usd === null ? `cost unknown, counted as ${dollars(reserved_usd)}` : dollars(cost_usd),
  ]);
  return section(`Agent runs: ${dollars(spent_usd)} against the budget`, table(rows));
}

function presentReviews({ reviews, approval, reviewed_on }: TaskView): string {
  const rows = reviews.map(({ head, reviewer, report, reviewed_at, lessons, withdrawn_at }) => {
    const isVoid = report.verdict === "approve" && approval?.at !== reviewed_at;
    const isAdvice = reviewed_on === "forge" && isProgram(reviewer);
    const whyVoid = isAdvice ? "no objection" : yellow(withdrawn_at ? "approval withdrawn" : "approval void");
    const findings = report.findings.map(({ file, line, message }) =>
      file ? `${file}:${line ?? 1}: ${message}` : message,
    );
    const verdict = isVoid ? whyVoid : report.verdict;
    return [shortCommit(head), verdict, lines(reviewer, lessonsNote(lessons), ...findings)];
  });
  return section("Reviews", table(rows));
}

/** Where the pull request is the review, these are among the reviews already. */
function presentChangeRequests({ pull_request: pull, reviewed_on }: TaskView): string {
  const requests = pull?.state === "open" && reviewed_on !== "forge" ? pull.change_requests : [];
  return section("Changes requested on the pull request", table(requests.map(({ by, text }) => [by, text])));
}

function presentDiff(diff: string): string {
  return diff.replace(/^[+-].*/gm, (line) => (line.startsWith("+") ? green(line) : red(line)));
}

/** The commands that a person can choose from, where the task's state leaves a choice. */
function nextCommands({ task_id, status, head, attempts, workspace, release, pending, actions }: TaskView): string[] {
  const offers = (action: string): boolean => actions.some(({ name }) => name === action);
  const latest = attempts.at(-1);
  const task = (words: string, flags = ""): string => `hearsay task ${words} ${task_id} ${flags}`.trim();
  const sendBack = task("review", '--verdict request_changes --finding "..."');
  if (pending.due.length > 0) return [];
  if (offers("approve")) return [task("review", `--verdict approve --head ${shortCommit(head ?? "")}`), sendBack];
  if (offers("attest")) return [task("release", `--tag ${release}`), task("attest", '--reason "..."')];
  if (status !== "implementing") return [];
  if (offers("request_changes"))
    return [task("prove"), task("waive", '--gate <code> --reason "..."'), workspace ? task("claim") : sendBack];
  if (!workspace)
    return latest?.worker.startsWith("agent:") ? [] : [task("submit", "--patch-file <file>"), task("unclaim")];
  return latest?.status === "failed"
    ? [task("submit"), task("claim"), task("unclaim")]
    : [task("submit"), task("unclaim")];
}

function describeProgress(view: TaskView): string {
  const { status, workspace, landed, ended_at, history, attempts, contract, waivers } = view;
  const latest = attempts.at(-1);
  if (ended_at) return `Its last move: ${history.at(-1)?.reason}`;
  if (status === "release_ready" && landed) return `It is merged, as ${shortCommit(landed)}.`;
  if (status === "review_pending")
    return waivers.some(({ gate, head }) => gate === "self_review" && head === latest?.head)
      ? `With self_review waived, ${latest?.worker} may review it.`
      : `Someone other than ${latest?.worker} has to review it.`;
  if (status !== "implementing" || !latest) return "";
  const used = `${latest.number} of ${count(contract.budget.attempts, "attempt")} begun.`;
  return workspace ? `${used} The workspace is ${workspace}` : used;
}

/** Where the task stands, and what to type. */
export function presentOutlook(view: TaskView): string {
  const { task_id, status, ended_at, cluster_id, pending } = view;
  const commands = nextCommands(view);
  const others = pending.waiting.filter(({ operation }) => commands.length === 0 || operation !== "task show");
  return paragraphs(
    `${task_id} is ${bold(status)}. ${describeProgress(view)}`.trim(),
    view.pull_request?.state === "open" && view.pull_request.url && `Its pull request is ${view.pull_request.url}`,
    presentLessons(view),
    presentAgenda({ ...pending, waiting: others }),
    commands.length > 0 && table(commands.map((command, index) => [dim(index === 0 ? "Next:" : "or:"), cyan(command)])),
    pending.due.length > 0 && next("hearsay run --once"),
    ended_at && status !== "closed" && next(`hearsay cluster show ${cluster_id}`),
  );
}

export function presentTask(view: TaskView): string {
  const { task_id, cluster_id, contract, proof, trial_merge, waivers, verifications, landed, release, diff } = view;
  const waived = waivers.map((one) => [shortCommit(one.head), yellow(one.gate), `${one.waived_by}: ${one.reason}`]);
  return paragraphs(
    `${bold(task_id)} ${dim(`for ${cluster_id}`)}`,
    presentContract(contract),
    facts({ "Lessons at triage": lessonNames(view.decision_lessons) }),
    presentAttempts(view),
    diff && presentDiff(diff),
    proof && presentProof(proof),
    proof?.plan && presentPlan(proof.plan),
    section("Waived, not passed", table(waived)),
    trial_merge &&
      trial_merge.target !== proof?.base &&
      section(`Trial merge with ${shortCommit(trial_merge.target)}`, presentJudgement(trial_merge)),
    presentReviews(view),
    presentChangeRequests(view),
    presentRuns(view),
    facts({
      "Pull request": view.pull_request?.url,
      "Skipped checks": view.pull_request?.skipped_checks.join(", "),
      Landed: landed && shortCommit(landed),
      Release: release,
    }),
    ...verifications.map(({ tag, judgement }) => section(`In ${tag}`, presentJudgement(judgement))),
    presentOutlook(view),
  );
}
