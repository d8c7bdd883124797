import { verdictAfterWaivers } from "../../core/waivers.ts";
import type { Commands } from "../command.ts";
import { EXIT, EXIT_FOR_VERDICT } from "../exit-codes.ts";
import { presentLogs, presentProof } from "../views/evidence.ts";
import { presentPlan } from "../views/plan/terminal.ts";

export const proofCommands: Commands = {
  prove: {
    summary: "Check that a patch turns a test green, and breaks nothing",
    flags: {
      "--base <rev>": "the branch or commit that the patch starts from (required)",
      "--head <rev>": "the patch (default: HEAD)",
      "--feature": "the patch adds something, so its test may fail on the base for lack of it",
      "--no-fix": "the patch fixes nothing (docs, a refactoring, dependencies): only check that nothing broke",
      "--waive <code>...": "as an owner, agree to a blocked reason that asks for a person, such as expectation_changed",
      "--reason <text>": "with --waive: why",
      "--markdown <file>": "also write the evidence to this file, as Markdown",
      "--logs": "list each command that ran, with the end of its log",
      "--no-cache": "install packages and run the base's tests, even if an earlier proof has",
    },
    examples: [
      "hearsay prove --base main",
      "hearsay prove --base main --head add-export --feature",
      "hearsay prove --base main --no-fix",
      'hearsay prove --base main --waive expectation_changed --reason "The old test pinned the bug"',
    ],
    present: (proof, { logs }) => [
      logs === true && presentLogs(proof.checks),
      presentProof(proof, { listsChecks: logs === true }),
    ],
    files: {
      markdown: async (proof) => (await import("../../core/wording/evidence-markdown.ts")).proofAsMarkdown(proof),
    },
    exitCode: (proof) => EXIT_FOR_VERDICT[verdictAfterWaivers(proof)],
  },
  verify: {
    summary: "Run the project's end-to-end cases on the working tree",
    flags: {
      "--all": "every admitted case",
      "--base <rev>": "the cases that the changes since this commit need, as they are there",
      "--case <id>...": "this case",
      "--draft": "with --case: try a draft out, in report mode",
      "--mode <mode>": "gate, or report, which exits 0 whatever the verdict (default: checks.cases.mode)",
      "--jobs <n>": "cases at a time (default: 4)",
      "--repeat <n>": "run each case this often, to bring out flakiness",
      "--junit <file>": "also write JUnit XML",
      "--html <file>": "also write a self-contained report",
    },
    examples: [
      "hearsay verify --base main",
      "hearsay verify --all --html report.html",
      "hearsay verify --case export-finishes --repeat 5",
    ],
    present: presentPlan,
    files: {
      junit: async (run) => (await import("../views/plan/junit.ts")).planAsJUnit(run),
      html: async (run) => (await import("../views/plan/html.ts")).planAsHtml(run),
    },
    exitCode({ mode, verdict }) {
      if (mode === "report") return EXIT.done;
      return verdict === "partial" ? EXIT.partial : EXIT_FOR_VERDICT[verdict];
    },
  },
};
