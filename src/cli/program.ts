import { Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { BadInput, HearsayError, respell } from "../core/errors.ts";
import type { Input, NamedCommand } from "./command.ts";
import { COMMANDS } from "./commands/index.ts";

export interface Invocation {
  spec: NamedCommand;
  input: Input;
  configFile: string | undefined;
  mayAsk: boolean;
  logFormat: "text" | "json";
}

/** The headings of `hearsay --help`, in the order of the loop, each with the first words of its commands. */
const SECTIONS: Record<string, readonly string[]> = {
  "Start:": ["demo", "init", "doctor", "status", "overview"],
  "Gather feedback:": ["collect", "import", "intake", "signal", "eval"],
  "Decide:": ["inbox", "digest", "questions", "cluster", "triage", "proposal"],
  "Fix and reply:": ["task", "contribution", "prove", "outbox", "tracker"],
  "Verify end to end:": ["verify", "case", "baseline"],
  "Learn:": ["lesson", "incident"],
  "Run the loop:": ["run", "serve", "worker", "mcp", "notice", "retry", "pause", "resume"],
};

const ORDER = Object.values(SECTIONS).flat();
/** Takes every command that no section names. */
const LAST_SECTION = "Administer:";

/** The summary of each noun that has verbs under it. */
const NOUNS: Record<string, string> = {
  signal: "List, correct and erase single reports",
  cluster: "List, merge, split, close and reopen problems",
  proposal: "List, approve and dismiss a model's triage decisions",
  task: "Follow, work on, review and merge accepted problems",
  contribution: "Prove contributors' pull requests",
  outbox: "List, edit and approve replies to reporters",
  notice: "List and test the notices that say when someone is needed",
  tracker: "Preview and ask for what Hearsay writes on issues",
  case: "Find, record, admit and reject the cases that `verify` runs",
  lesson: "Turn mistakes into rules, and repeated ones into standards",
  incident: "Record what went wrong after a change landed",
  token: "Make, list and revoke tokens for the API",
  baseline: "List and approve what a case compares with",
};

/** Results and the docs say "problem" and "report", so those words can be typed too. */
const ALIASES: Record<string, string[]> = { cluster: ["problem"], signal: ["report"] };

const FIRST_STEPS = [
  "hearsay demo",
  "hearsay init && hearsay collect && hearsay inbox",
  "hearsay prove --base main",
  "hearsay status",
];

const FOOTER = `
A signal is one report; a cluster is one problem, with all of its reports.
Either word works in a command: \`hearsay problem list\`, \`hearsay report list\`.

Exit codes: 0 done or pass, 1 fail or refused, 2 bad usage, config or input,
3 blocked or unobserved, 4 partial, 130 interrupted.`;

function examples(lines: readonly string[]): string {
  return `Examples:\n${lines.map((line) => `  $ ${line}\n`).join("")}`;
}

function snakeCase(name: string): string {
  return name.replaceAll("-", "_").replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** The whole command tree. Parsing throws a `CommanderError` where commander would exit. */
export function buildProgram(invoke: (invocation: Invocation) => Promise<void>): Command {
  const program = new Command("hearsay")
    .description(manifest.description)
    .version(manifest.version, "-V, --version", "print the version")
    .helpOption("-h, --help", "show this help")
    .option("--json", "print one JSON document")
    .option("--config <file>", "use this file in place of hearsay.yaml")
    .option("--no-input", "never ask a question")
    .option("--debug", "show the stack of an error")
    .addOption(
      new Option("--log-format <format>", "what stderr carries")
        .choices(["text", "json"])
        .default("text")
        .env("HEARSAY_LOG_FORMAT"),
    )
    .configureHelp({
      showGlobalOptions: true,
      subcommandTerm: (command) => [command.name(), ...command.aliases()].join("|"),
    })
    .configureOutput({ outputError: () => {} })
    .exitOverride()
    .addHelpText("before", examples(FIRST_STEPS))
    .addHelpText("after", FOOTER);

  for (const spec of COMMANDS.toSorted((one, other) => placeInHelp(one) - placeInHelp(other))) {
    const command = addCommand(program, spec);
    command.action(() => {
      const { registeredArguments, processedArgs } = command;
      const named = registeredArguments.map((argument, index) => [argument.name(), processedArgs[index]]);
      const given = [...named, ...Object.entries(command.opts())];
      const input = Object.fromEntries(given.map(([name, value]) => [snakeCase(name), value]));
      const { config: configFile, input: mayAsk, logFormat } = program.opts();
      return invoke({ spec, input, configFile, mayAsk, logFormat }).catch((error: unknown) => {
        throw wordWithFlags(error, spec, command);
      });
    });
  }
  for (const command of program.commands) {
    const heading = Object.keys(SECTIONS).find((heading) => SECTIONS[heading]?.includes(command.name()));
    command.helpGroup(heading ?? LAST_SECTION);
  }
  return program.commandsGroup(LAST_SECTION).helpCommand("help [command]", "Show the arguments and flags of a command");
}

function placeInHelp({ name }: NamedCommand): number {
  const index = ORDER.indexOf(name.split(" ")[0] ?? "");
  return index < 0 ? ORDER.length : index;
}

/** Operations name the fields at fault. A person here knows them as flags and arguments. */
function wordWithFlags(error: unknown, { name }: NamedCommand, { options, registeredArguments }: Command): unknown {
  if (!(error instanceof HearsayError && (error.field || error instanceof BadInput))) return error;
  const spellings = new Map([
    ...registeredArguments.map((argument) => [snakeCase(argument.name()), `<${argument.name()}>`] as const),
    ...options.map((option) => [snakeCase(option.attributeName()), `--${option.name()}`] as const),
  ]);
  const { kind, code, message, field } = error;
  const hint = error instanceof BadInput ? `See \`hearsay ${name} --help\`.` : respell(error.hint, spellings);
  return new HearsayError(kind, code, respell(message, spellings), hint, { field, cause: error });
}

function addCommand(program: Command, spec: NamedCommand): Command {
  const [first = "", verb] = String(spec.name).split(" ");
  const parent = verb ? nounCommand(program, first) : program;
  const command = parent
    .command(verb ?? first)
    .description(spec.summary)
    .addHelpText("before", examples(spec.examples));
  for (const [argument, help] of Object.entries(spec.arguments ?? {})) command.argument(argument, help);
  for (const [flag, help] of Object.entries(spec.flags ?? {})) {
    if (!flag.endsWith("...")) command.option(flag, help);
    else command.option(flag.slice(0, -3), `${help} (repeatable)`, (value, all: string[] = []) => [...all, value]);
  }
  return command;
}

function nounCommand(program: Command, noun: string): Command {
  const known = program.commands.find((command) => command.name() === noun);
  if (known) return known;
  const command = program.command(noun).description(NOUNS[noun] ?? "");
  return command.aliases(ALIASES[noun] ?? []);
}
