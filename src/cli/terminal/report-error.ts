import { CommanderError } from "commander";
import { inert } from "../../core/control-characters.ts";
import { diskError } from "../../core/disk-errors.ts";
import { broken, HearsayError, invalid, messageOf } from "../../core/errors.ts";
import { EXIT, EXIT_FOR_ERROR } from "../exit-codes.ts";
import type { ProgressDisplay } from "./progress.ts";

export interface OutputMode {
  json: boolean;
  debug: boolean;
  /** Set once stderr carries JSON lines. */
  log?: ProgressDisplay;
}

function explain(error: unknown): HearsayError {
  if (error instanceof HearsayError) return error;
  if (error instanceof CommanderError) {
    const message = error.code === "commander.help" ? "A command is missing." : error.message.replace(/^error: /, "");
    return invalid("bad_usage", message, "Add --help to see the commands, their flags and examples.");
  }
  const hint = "Running again is safe. If it happens again, add --debug and report the output as a bug.";
  return diskError(error) ?? broken("internal_error", messageOf(error), hint);
}

/** Prints an error, once, and returns the exit code. */
export function reportError(error: unknown, { json, debug, log }: OutputMode): number {
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT.done;
  const { kind, code, message, hint, field } = explain(error);
  if (debug) console.error(error);
  const level = code === "interrupted" ? "info" : "error";
  log?.show({ message: "", event: { name: "exit", level, fields: { code } } });
  if (json) process.stdout.write(`${JSON.stringify({ error: { code, message, hint, field } }, null, 2)}\n`);
  else (log ? process.stdout : process.stderr).write(inert(`error: ${message}\nhint: ${hint}\n`));
  return code === "interrupted" ? EXIT.interrupted : EXIT_FOR_ERROR[kind];
}
