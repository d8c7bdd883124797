import type { Commands } from "../command.ts";
import { EXIT_FOR_VERDICT } from "../exit-codes.ts";
import { saveFile } from "../save-file.ts";
import { paragraphs } from "../terminal/layout.ts";
import { yellow } from "../terminal/style.ts";
import { presentLogs, presentProof } from "../views/evidence.ts";

export const proofCommands: Commands = {
  prove: {
    summary: "Check that a patch turns a test green, and breaks nothing",
    flags: {
      "--base <rev>": "the branch or commit that the patch starts from (required)",
      "--head <rev>": "the patch (default: HEAD)",
      "--feature": "the patch adds something, so its test may fail on the base for lack of it",
      "--markdown <file>": "also write the evidence to this file, as Markdown",
      "--logs": "show the end of each command's log",
      "--no-cache": "run the base's tests, even if an earlier proof has",
    },
    examples: ["hearsay prove --base main", "hearsay prove --base main --head add-export --feature"],
    present: (proof, { logs }) =>
      paragraphs(logs === true && presentLogs(proof.checks), presentProof(proof), proof.notes.map(yellow).join("\n")),
    save: (proof, input) =>
      saveFile(input, "markdown", async () =>
        (await import("../views/evidence-markdown.ts")).proofAsMarkdown(proof, proof.notes),
      ),
    exitCode: ({ verdict }) => EXIT_FOR_VERDICT[verdict],
  },
};
