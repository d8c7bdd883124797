import { count } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import { type Commands, SEEN_FLAG } from "../command.ts";
import { indent, next, type Part } from "../terminal/layout.ts";
import { bold, yellow } from "../terminal/style.ts";
import { presentContract } from "../views/task.ts";

export function presentDecision(decision: ResultOf<"triage">): Part[] {
  const { cluster_id, status, task_id, contract, attempts_used, question } = decision;
  const headline = `${cluster_id} is now ${bold(status)}`;
  if (question)
    return [`${headline}. This question is in the outbox:`, indent(question, "  │ "), next("hearsay outbox list")];
  if (!contract) return [`${headline}.`, next("hearsay inbox")];
  return [
    `${headline}, as task ${bold(task_id ?? "")}.`,
    presentContract(contract),
    attempts_used > 0 &&
      yellow(`Earlier tasks used ${count(attempts_used, "attempt")} of this budget; --attempts raises it.`),
    next("hearsay status"),
  ];
}

export const triageCommands: Commands = {
  triage: {
    summary: "Accept, investigate, defer, reject or escalate a problem",
    arguments: { "<cluster-id>": "the problem" },
    flags: {
      "--decision <decision>": "accept, investigate, defer, reject or escalate",
      "--reason <text>": "why",
      ...SEEN_FLAG,

      "--acceptance <text>...": "accept: what must be true once it is fixed",
      "--goal <text>": "accept: the commit's subject (default: what the worker says it changed)",
      "--kind <kind>": "accept: bug or feature (default: as classified)",
      "--exclude <text>...": "accept: a path glob, or a topic, that is out of scope",
      "--platform <name>": "accept: where it must be proven: any, linux, macos or windows",
      "--environment <text>": "accept: notes on where it happens",
      "--attempts <n>": "accept: attempts allowed, counting those of earlier tasks",
      "--deadline <duration>": "accept: time allowed for one attempt",
      "--rollback <text>": "accept: how to undo it",

      "--question <text>": "investigate: what to ask the reporter",
      "--tell-reporter <text>": "reject, defer: why, as its issues will show it; --reason is never posted",
      "--owner <email>": "who answers for the decision, or to whom it is escalated",
      "--review-on <date>": "bring it back on this date",
      "--review-at-people <n>": "bring it back when this many people have reported it",
      "--review-at-release <tag>": "bring it back with this release or a later one; or `next`",
      "--review-when <text>": "a condition for looking again, which a person watches",

      "--reproduced <text>...": "behaviour that you saw yourself",
      "--steps <text>": "a bug's steps to reproduce",
      "--inference <text>...": "what you infer but have not seen",
      "--gap <text>...": "evidence that is missing",
      "--alternative <text>...": "another course that you weighed",
      "--product-fit <text>": "how it fits the product",
      "--impact <text>": "who is affected, and how much",
      "--risk <text>": "low, medium or high, and what could go wrong",
      "--cost <text>": "what it takes",
      "--outcome <text>": "a feature's outcome for its users",
      "--experiment <text>": "a feature's smallest experiment",
      "--stop-when <text>": "when to stop that experiment",
    },
    examples: [
      'hearsay triage c-4k9x --decision accept --reason "Loses data" --acceptance "The theme survives a restart"',
      'hearsay triage c-4k9x --decision investigate --reason "No steps" --question "Which version are you on?"',
      'hearsay triage c-4k9x --decision defer --reason "Rare" --review-at-people 5',
    ],
    present: presentDecision,
  },
};
