import { defuse } from "../../../adapters/markup/defuse.ts";
import { INBOX_STATES, SET_ASIDE_STATES } from "../../../core/lifecycle.ts";
import type { Cluster } from "../../../core/records/cluster.ts";
import { todayIn } from "../../../domain/project.ts";
import { whomToAsk } from "../../../domain/reports/threads.ts";
import { parseDeferral } from "../../../stages/tracker/commands/deferral.ts";
import { fullText, listCases } from "../../../stages/tracker/commands/parse.ts";
import { explainWrongState, Mistake, Refusal } from "../../../stages/tracker/commands/refusal.ts";
import { isSameRepository } from "../../../stages/tracker/naming.ts";
import { getCluster } from "../../../store/clusters.ts";
import { signalsOf } from "../../../store/signals/read.ts";
import { getTask } from "../../../store/tasks.ts";
import type { Call, Command } from "./command.ts";
import { requireIssue, takeUp } from "./problem.ts";
import { takeBackClose } from "./regrouping.ts";

async function undecidedProblem(call: Call): Promise<Cluster> {
  requireIssue(call);
  const problem = await takeUp(call, call.subject);
  if ([...INBOX_STATES, ...SET_ASIDE_STATES].includes(problem.status)) return problem;
  const task = problem.task_id ? await getTask(call.project.store.db, problem.task_id) : undefined;
  const canCancel = task && !task.ended_at && !task.landed;
  const cure = canCancel ? " To decide again, comment `/hearsay cancel` first." : "";
  throw new Refusal(`${explainWrongState(problem, task)}${cure}`);
}

function where({ tracker, comment }: Call): string {
  return `in a comment on ${tracker.scope}#${comment.number}`;
}

export const accept: Command = {
  takes: "CASE",
  does: "accepts the problem. The case says what must be true once it is fixed, and a list below it adds more",
  example: "/hearsay accept The theme is the same after a restart",
  permission: "decide",
  async run(call) {
    const acceptance = listCases(call);
    // The issue's own words cannot stand in: a case instructs the worker, and anyone can write an issue.
    if (acceptance.length === 0) throw new Mistake("It needs an acceptance case, by which the fix will be judged.");
    let problem = await undecidedProblem(call);
    const { report } = call.subject;
    // A label would make a bot's issue, such as one that Hearsay opened, count as a report.
    if (report && report.author_role !== "bot" && (problem.kind === "question" || problem.kind === "other")) {
      const labelled = await call.perform("signal label", { signal_id: report.signal_id, kind: "bug_candidate" });
      problem = await getCluster(call.project.store.db, labelled.cluster_id ?? problem.cluster_id);
    }
    // This comes first, since nothing after `finish` is tried again.
    await takeBackClose(call);
    const { cluster_id } = problem;
    await call.finish("triage", { cluster_id, decision: "accept", reason: `Accepted ${where(call)}.`, acceptance });
  },
};

export const reject: Command = {
  takes: "[REASON]",
  does: "rejects the problem. Its issues show the reason",
  permission: "decide",
  async run(call) {
    const { cluster_id } = await undecidedProblem(call);
    const tell_reporter = fullText(call) || undefined;
    const reason = tell_reporter ?? `Rejected ${where(call)}.`;
    await call.finish("triage", { cluster_id, decision: "reject", reason, tell_reporter });
  },
};

export const defer: Command = {
  takes: "[WHEN] [REASON]",
  does: "sets the problem aside until `2027-01-31`, `3 weeks`, `5 more reports` or `next release`",
  example: "/hearsay defer 3 weeks After the new editor ships",
  permission: "decide",
  async run(call) {
    const now = { today: todayIn(call.project), people: call.subject.problem?.people ?? 1 };
    const { trigger, reason: words } = parseDeferral(call.words, now);
    const { cluster_id } = await undecidedProblem(call);
    const tell_reporter = fullText({ words, below: call.below }) || undefined;
    const reason = tell_reporter ?? `Deferred ${where(call)}.`;
    await call.finish("triage", { cluster_id, decision: "defer", reason, tell_reporter, ...trigger });
  },
};

export const investigate: Command = {
  takes: "[QUESTION]",
  does: "drafts a question to the reporter, and sets the problem aside until they answer",
  permission: "decide",
  async run(call) {
    const { cluster_id } = await undecidedProblem(call);
    // It may be posted in a chat or another repository, where a mention means someone else.
    const question = defuse(fullText(call)) || undefined;
    if (question) await requireSameReaders(call, cluster_id);
    const reason = `More details were asked for ${where(call)}.`;
    await call.finish("triage", { cluster_id, decision: "investigate", reason, question });
  },
};

/** What is written in a private repository stays there. */
async function requireSameReaders({ project, subject: { report } }: Call, cluster_id: string): Promise<void> {
  const recipient = whomToAsk(await signalsOf(project.store.db, cluster_id));
  if (!recipient || (report && (report.visibility === "public" || isSameRepository(report, recipient)))) return;
  throw new Refusal(
    "This issue is not public, and your question would go to a reporter outside this repository. To send the standard question, comment `/hearsay investigate` alone.",
  );
}
