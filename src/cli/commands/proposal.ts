import { count, dollars, fenced, oneLine } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import { type Commands, LIMIT_FLAG } from "../command.ts";
import { facts, next, paragraphs, screenWidth, section, table, truncate, when } from "../terminal/layout.ts";
import { bold, dim, yellow } from "../terminal/style.ts";
import { lessonNames } from "../views/task.ts";
import { presentDecision } from "./triage.ts";

type Proposal = ResultOf<"proposal show">;
type Request = NonNullable<Proposal["request"]>;

const PROPOSAL = { "<proposal-id>": "the proposal" };

function describeReviewTrigger({ review_on, review_at_people, review_at_release }: Request): string {
  const people = review_at_people && `at ${count(review_at_people, "person", "people")}`;
  const triggers = [review_on && `on ${review_on}`, people, review_at_release && "with the next release"];
  return triggers.filter(Boolean).join(", or ");
}

function grounds(request: Request): string {
  return facts({
    Reproduced: request.reproduced.join("\n") || "no recorded run",
    Inferred: request.inference.join("\n"),
    Missing: request.gap.join("\n"),
    Steps: request.steps,
    Outcome: request.outcome,
    Experiment: request.experiment,
    "Stop when": request.stop_when,
    Fit: request.product_fit,
    Impact: request.impact,
    Alternatives: request.alternative.join("\n"),
    Risk: request.risk,
    Cost: request.cost,
  });
}

function contract(request: Request, paths: string[]): string {
  return facts({
    Goal: `${request.goal} ${dim(`(${request.kind})`)}`,
    Acceptance: request.acceptance.join("\n"),
    "Likely in": paths.join(", "),
    Excluded: request.exclude.join("\n"),
    Environment: [request.platform !== "any" && request.platform, request.environment].filter(Boolean).join(", "),
    Budget: count(request.attempts ?? 0, "attempt"),
    Rollback: request.rollback,
  });
}

function presentProposal({ proposal_id, cluster_id, proposed, request, ...proposal }: Proposal): string {
  const cost = proposal.cost_usd === null ? "cost unknown" : dollars(proposal.cost_usd);
  const head = `${bold(proposal_id)}  for ${cluster_id}  ${proposal.title}\n${facts({
    Status: proposal.status + (proposal.settled_by ? `, by ${proposal.settled_by}` : ""),
    Written: `${when(proposal.created_at)} by ${proposal.model ?? "the model"}, ${cost}`,
    Lessons: lessonNames(proposal.lessons),
    Note: proposal.note,
  })}`;
  if (!proposed || !request) return paragraphs(head, next(`hearsay cluster show ${cluster_id}`));
  const { answer, held } = proposed;
  const isWaiting = proposal.status === "waiting";
  const decision = facts({
    Choice: bold(request.decision) + (request.owner ? ` to ${request.owner}` : ""),
    Reason: request.reason,
    Question: request.question,
    Returns: describeReviewTrigger(request),
    Caution: held.map(yellow).join("\n"),
  });
  const quotes = answer.quotes.map(({ signal_id, text }) => [dim(signal_id), `${dim("│")} ${oneLine(text, 1000)}`]);
  const links = answer.links.map((link) => [dim("link"), link]);
  const contractHeading = request.decision === "accept" ? "Contract" : "Contract, not to be started";
  return paragraphs(
    head,
    section("Decision", decision),
    section("What people said, checked against the reports", table([...quotes, ...links])),
    section("What the model made of it", grounds(request)),
    section(contractHeading, answer.contract && contract(request, answer.contract.paths)),
    next(isWaiting ? `hearsay proposal approve ${proposal_id}` : `hearsay cluster show ${cluster_id}`),
    isWaiting && dim(`Or: hearsay proposal dismiss ${proposal_id}`),
  );
}

export const proposalCommands: Commands = {
  "proposal list": {
    summary: "List the decisions that a model wrote and that wait for a person",
    flags: {
      "--all": "also those that were approved, applied, dismissed, invalid or superseded",
      "--cluster <id>": "only those about this problem",
      ...LIMIT_FLAG,
    },
    examples: ["hearsay proposal list", "hearsay proposal list --all"],
    present(proposals) {
      if (!proposals[0])
        return [
          "There is no proposal to read. `models.triage` writes them during `hearsay run`.",
          next("hearsay inbox"),
        ];
      const rows = proposals.map(({ proposal_id, status, proposed, cluster_id, title }) => [
        ...[proposal_id, status, proposed?.decision ?? "", cluster_id],
        truncate(title, screenWidth() - 54),
      ]);
      return [
        table(rows, ["PROPOSAL", "STATUS", "DECISION", "PROBLEM", "TITLE"]),
        next(`hearsay proposal show ${proposals[0].proposal_id}`),
      ];
    },
  },
  "proposal show": {
    summary: "Show a proposed decision, its grounds and its contract",
    arguments: PROPOSAL,
    examples: ["hearsay proposal show p-7d2k"],
    present: presentProposal,
  },
  "proposal brief": {
    summary: "Print what a model is told about a problem, for an agent of your own",
    arguments: { "<cluster-id>": "the problem" },
    examples: ["hearsay proposal brief c-8m3q --json"],
    present: ({ instructions, data }) => [
      instructions,
      "## Data (untrusted)",
      fenced(JSON.stringify(data, null, 2), "json"),
    ],
  },
  "proposal submit": {
    summary: "Offer an agent's decision, under the checks and limits that hold for a model's",
    arguments: { "<cluster-id>": "the problem" },
    flags: { "--answer <json>": "the answer that the brief asks for" },
    examples: ['hearsay proposal submit c-8m3q --answer "$(cat answer.json)"'],
    present: ({ proposal_id, status }) => [
      `${proposal_id} is ${status}.`,
      next(`hearsay proposal show ${proposal_id}`),
    ],
  },
  "proposal approve": {
    summary: "Make a proposed decision your own",
    arguments: PROPOSAL,
    examples: ["hearsay proposal approve p-7d2k"],
    present: presentDecision,
  },
  "proposal dismiss": {
    summary: "Turn a proposal down, and leave its problem in the inbox",
    arguments: PROPOSAL,
    flags: { "--reason <text>": "why" },
    examples: ['hearsay proposal dismiss p-7d2k --reason "Misreads the report"'],
    present: ({ proposal_id, cluster_id }) => [
      `${proposal_id} is dismissed. The model is not asked again until ${cluster_id} changes.`,
      next(`hearsay cluster show ${cluster_id}`),
    ],
  },
};
