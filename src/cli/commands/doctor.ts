import { type CommandSpec, command } from "../command.ts";
import { EXIT } from "../exit-codes.ts";
import { table } from "../terminal/layout.ts";
import { green, red, yellow } from "../terminal/style.ts";

const COLOURS = { ok: green, note: yellow, problem: red };

export const doctorCommands: CommandSpec[] = [
  command({
    name: "doctor",
    summary: "Check the sandbox, tools and tokens, and name each cure",
    examples: ["hearsay doctor"],
    present: ({ checks }) =>
      table(
        checks.map(({ topic, result, message, cure }) => [
          COLOURS[result](result),
          topic,
          cure ? `${message}\n${cure}` : message,
        ]),
      ),
    exitCode: ({ checks }) => (checks.some(({ result }) => result === "problem") ? EXIT.blocked : EXIT.done),
  }),
];
