import { type CommandSpec, command } from "../command.ts";
import { presentProof } from "../evidence.ts";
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
    },
    examples: ["hearsay prove --base main", "hearsay prove --base main --head add-export --feature"],
    present: (proof) => paragraphs(presentProof(proof), proof.notes.map(yellow).join("\n")),
    exitCode: ({ verdict }) => EXIT_FOR_VERDICT[verdict],
  }),
];
