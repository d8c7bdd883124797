import { Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { BadInput, HearsayError, respell } from "../core/errors.ts";
import type { NamedCommand } from "./command.ts";
import { COMMANDS } from "./commands/index.ts";
import { ALIASES, inHelpOrder, LAST_SECTION, NOUNS, sectionOf } from "./help.ts";

export interface Invocation {
  spec: NamedCommand;
  input: Record<string, unknown>;
  configFile: string | undefined;
  mayAsk: boolean;
  logFormat: "text" | "json";
}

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

  for (const spec of inHelpOrder(COMMANDS)) {
    const command = addCommand(program, spec);
    command.action(() => {
      const named = command.registeredArguments.map((argument, index) => [
        argument.name(),
        command.processedArgs[index],
      ]);
      const given = [...named, ...Object.entries(command.opts())];
      const input = Object.fromEntries(given.map(([name, value]) => [snakeCase(name), value]));
      const { config: configFile, input: mayAsk, logFormat } = program.opts();
      return invoke({ spec, input, configFile, mayAsk, logFormat }).catch((error: unknown) => {
        throw wordWithFlags(error, spec, command);
      });
    });
  }
  for (const command of program.commands) command.helpGroup(sectionOf(command.name()));
  return program.commandsGroup(LAST_SECTION).helpCommand("help [command]", "Show the arguments and flags of a command");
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
  return (
    program.commands.find((command) => command.name() === noun) ??
    program
      .command(noun)
      .description(NOUNS[noun] ?? "")
      .aliases(ALIASES[noun] ?? [])
  );
}
