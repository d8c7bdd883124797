import { PROOF_STAGES } from "../../core/records/contribution.ts";
import { count, shortCommit } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import type { Commands } from "../command.ts";
import { EXIT_FOR_VERDICT } from "../exit-codes.ts";
import { facts, next, type Part, table } from "../terminal/layout.ts";
import { bold } from "../terminal/style.ts";
import { presentProof } from "../views/evidence.ts";

const PULL_FLAG = { "--pull <number>": "the pull request (required)" };

function presentContribution(view: ResultOf<"contribution show">): Part[] {
  const { pull, state, stage, head, trust, go_ahead_by, cluster_ids, proof } = view;
  const pusher = trust && (trust === "writer" ? "a writer" : "someone who is not known to be a writer");
  return [
    `${bold(`#${pull}`)}  ${state}, ${PROOF_STAGES[stage]}`,
    facts({ Problems: cluster_ids.join(", "), Head: head, "Pushed by": pusher, "Go-ahead": go_ahead_by }),
    proof && presentProof(proof),
    state === "open" && stage === "needs_go_ahead" && next(`hearsay contribution prove --pull ${pull} --head ${head}`),
  ];
}

export const contributionCommands: Commands = {
  "contribution show": {
    summary: "Show where a contributor's pull request stands, with its proof",
    flags: PULL_FLAG,
    examples: ["hearsay contribution show --pull 41"],
    present: presentContribution,
  },
  "contribution prove": {
    summary: "Give the go-ahead to prove a pull request's head, or to prove it again",
    flags: {
      ...PULL_FLAG,
      "--head <commit>": "the whole hash of the head that you read (required for a stranger's code)",
      "--as-of <time>": "in place of --head: refuse unless the forge shows no push since this time",
    },
    examples: ["hearsay contribution prove --pull 41 --head 3f2a9c1e5b7d4c8a9e0f1a2b3c4d5e6f7a8b9c0d"],
    present: ({ pull, head }) => [`${shortCommit(head)} of #${pull} will be proven.`, next("hearsay run --once")],
  },
  "contribution due": {
    summary: "List the proofs that `run --leave-forks` leaves to another job",
    examples: ["hearsay contribution due --json"],
    present: (due) =>
      table(
        due.map(({ pull, kind, base, head, target }) => [`#${pull}`, kind, ...[base, head, target].map(shortCommit)]),
        ["pull", "kind", "base", "head", "target"],
      ) || "No proof is due.",
  },
  "contribution pack": {
    summary: "Write the first five of those proofs, with their commits, for a job that cannot fetch them",
    flags: { "--dir <dir>": "the folder for the files `orders` and `commits.pack` (required)" },
    examples: ["hearsay contribution pack --dir hearsay-proofs"],
    present: (orders) => `Packed ${count(orders.length, "proof")}.`,
  },
  "contribution test": {
    summary: "Run one of those proofs in the sandbox, with no store and no token",
    flags: {
      "--base <rev>": "the pull request's merge base (required)",
      "--head <rev>": "its head (required)",
      "--target <rev>": "the commit whose policy applies (required)",
      "--kind <kind>": "bug (the default) or feature",
    },
    examples: ["hearsay contribution test --base 1a2b3c4d --head 3f2a9c1e --target main --json > proof.json"],
    present: (proof) => presentProof(proof),
    exitCode: ({ verdict }) => EXIT_FOR_VERDICT[verdict],
  },
  "contribution record": {
    summary: "Record such a proof, if it is for the head that is due",
    flags: { ...PULL_FLAG, "--file <path>": "what `contribution test --json` printed (required)" },
    examples: ["hearsay contribution record --pull 41 --file proof.json"],
    present: (view) => [...presentContribution(view), next("hearsay run --once")],
  },
};
