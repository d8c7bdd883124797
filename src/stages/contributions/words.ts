import { defuse } from "../../adapters/markup/defuse.ts";
import type { CommitStatus } from "../../core/ports/contributions.ts";
import type { ProofStage } from "../../core/records/contribution.ts";
import type { Proof } from "../../core/records/evidence.ts";
import { count, fenced, oneLine, shortCommit } from "../../core/text.ts";
import { CAVEAT, describePlace } from "../../core/wording/evidence.ts";

// What a contributor reads. It comes from the pull request's own code and from the proof, and never from a report.

const CONTEXT = "hearsay/proof";
const MOST_LISTED = 5;
const REASON_CHARACTERS = 4000;

/** In these, a comment is brought up to date, but none is started. */
export const EDIT_ONLY_STAGES = ["draft", "closed", "ignored", "merged", "linked"] as const;
export type ShownStage = Exclude<ProofStage, "unread"> | "no_sandbox" | (typeof EDIT_ONLY_STAGES)[number];

interface Facts {
  stage: ShownStage;
  head: string;
  proof: Proof | null;
  /** Whether `/hearsay` commands are read on this repository. */
  takesCommands: boolean;
}

const STATUSES: Partial<Record<ShownStage, Pick<CommitStatus, "state" | "description">>> = {
  needs_go_ahead: { state: "pending", description: "Waiting for a maintainer's go-ahead" },
  proving: { state: "pending", description: "Being proven" },
  no_sandbox: { state: "error", description: "Not proven: there is no sandbox to run it in" },
  pass: { state: "success", description: "A test fails without the change and passes with it, and nothing broke" },
  fail: { state: "failure", description: "Not proven: see Hearsay's comment" },
  blocked: { state: "error", description: "Not proven: a maintainer has to look" },
  unobserved: { state: "error", description: "Not proven: the tests gave no clear result" },
};

export function statusFor({ stage, proof }: Facts): CommitStatus | undefined {
  const status = STATUSES[proof && (stage === "merged" || stage === "linked") ? proof.verdict : stage];
  return status && { context: CONTEXT, ...status };
}

export function commentFor(facts: Facts): string {
  return paragraphsFor(facts).filter(Boolean).join("\n\n");
}

function paragraphsFor({ stage, head, proof, takesCommands }: Facts): Array<string | false> {
  const commit = `\`${shortCommit(head)}\``;
  const command = `\`/hearsay prove ${head}\``;
  const again = `Push a change, and this comment follows it.${takesCommands ? ` To run this commit again, a maintainer comments ${command}.` : ""}`;
  const evidence = proof ? describeProof(proof) : [];
  const outcome = proof?.verdict === "pass" ? `${commit} was proven.` : `${commit} was not proven.`;
  switch (stage) {
    case "needs_go_ahead":
      return [
        "### Waiting for a maintainer's go-ahead",
        "Thank you. Hearsay checks that a pull request brings a test which fails without the change and passes with it, and that no other test breaks. If yours has such a test, there is nothing for you to do now.",
        `**Maintainers:** the check runs this pull request's code in a sandbox, with the network during set-up. Once you have read ${commit}, approve it in a review${takesCommands ? `, or comment ${command}` : ""}. Each new push needs a new go-ahead.`,
      ];
    case "proving":
      return [
        "### Being proven",
        `Hearsay is about to run the tests of ${commit}, with and without the change. The result will be here.`,
      ];
    case "no_sandbox":
      return [
        "### Not run",
        `Hearsay runs a contributor's code only in a sandbox, and this project has none. That says nothing against ${commit}: a maintainer will review it by hand.`,
      ];
    case "pass":
      return [
        "### Proven",
        `${commit} brings a test that fails without the change and passes with it, and no other test broke. It is now up to a maintainer. ${CAVEAT}`,
        ...evidence,
      ];
    case "fail":
      return ["### Not proven yet", `The proof of ${commit} failed. Here is what to change:`, ...evidence, again];
    case "unobserved":
      return [
        "### No clear result",
        `The tests of ${commit} neither prove the change nor refute it:`,
        ...evidence,
        again,
      ];
    case "blocked":
      return [
        "### A maintainer has to look",
        `The proof of ${commit} could not decide by itself. If the change needs what is listed here, say why in a comment.`,
        ...evidence,
        again,
      ];
    case "linked":
      return [
        "### Merged",
        `Thank you. ${outcome} Hearsay follows it into a release, and checks it again there.`,
        ...evidence,
      ];
    case "merged":
      return [
        "### Merged",
        `Thank you. ${outcome}`,
        `**Maintainers:** Hearsay has not taken it as the fix. To have it followed into a release, ${takesCommands ? "comment `/hearsay link`" : "run `hearsay status`, which gives the command"}.`,
        ...evidence,
      ];
    case "draft":
      return ["### Draft", "Hearsay looks at this pull request again once it is ready for review."];
    case "closed":
      return ["### Closed", "Hearsay looks at this pull request again if it is reopened."];
    case "ignored":
      return ["Hearsay has nothing to report on this pull request."];
  }
}

/** Whatever the pull request's code could have written is defused, and goes in a code block. */
function describeProof({ base, reasons, suspicions, tests, checks }: Proof): string[] {
  const block = (text: string): string => fenced(defuse(text), "text");
  const name = (code: string): string => `\`${code.replace(/\W/g, "").slice(0, 60)}\``;
  const regression = tests.filter(({ role }) => role === "regression").map(({ id }) => oneLine(id, 200));
  const more = regression.length > MOST_LISTED ? [`and ${regression.length - MOST_LISTED} more`] : [];
  const listed = [...regression.slice(0, MOST_LISTED), ...more].join("\n");
  const doubts = [...new Set(suspicions.map(({ code }) => name(code)))].slice(0, MOST_LISTED);
  const ran = checks.find(({ result }) => result !== "not_run");
  return [
    ...reasons
      .slice(0, MOST_LISTED)
      .map(({ code, message }) => `${name(code)}\n${block(message.slice(0, REASON_CHARACTERS))}`),
    listed && `${count(regression.length, "test")} went from failing to passing:\n${block(listed)}`,
    doubts.length > 0 ? `For the reviewer, signs that a test may pass without a real fix: ${doubts.join(", ")}.` : "",
    `Compared with \`${shortCommit(base)}\`.${ran ? ` ${defuse(oneLine(describePlace(ran), 100))}` : ""}`,
  ];
}
