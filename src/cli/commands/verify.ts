import type { Commands } from "../command.ts";
import { EXIT, EXIT_FOR_VERDICT } from "../exit-codes.ts";
import { saveFile } from "../save-file.ts";
import { presentPlan } from "../views/plan/terminal.ts";

export const verifyCommands: Commands = {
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
    async save(run, input) {
      await saveFile(input, "junit", async () => (await import("../views/plan/junit.ts")).planAsJUnit(run));
      await saveFile(input, "html", async () => (await import("../views/plan/html.ts")).planAsHtml(run));
    },
    exitCode({ mode, verdict }) {
      if (mode === "report") return EXIT.done;
      return verdict === "partial" ? EXIT.partial : EXIT_FOR_VERDICT[verdict];
    },
  },
};
