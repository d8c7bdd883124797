import { writeFile } from "node:fs/promises";
import { invalid, messageOf } from "../../core/errors.ts";
import { type CommandSpec, command } from "../command.ts";
import { presentLogs, presentProof } from "../evidence.ts";
import { EXIT_FOR_VERDICT } from "../exit-codes.ts";
import { paragraphs } from "../layout.ts";
import { yellow } from "../style.ts";

export const proofCommands: CommandSpec[] = [
  command({
    name: "prove",
    summary: "Show that a patch's test fails without it, passes with it, and that nothing else breaks",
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
    async save(proof, { markdown }) {
      if (typeof markdown !== "string") return;
      const { proofAsMarkdown } = await import("../evidence-markdown.ts");
      await writeFile(markdown, proofAsMarkdown(proof, proof.notes)).catch((error: unknown) => {
        throw invalid(
          "unwritable_file",
          `Cannot write ${markdown}: ${messageOf(error)}`,
          "Give --markdown a file in a folder that exists.",
        );
      });
    },
    exitCode: ({ verdict }) => EXIT_FOR_VERDICT[verdict],
  }),
];
