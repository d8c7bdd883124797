#!/usr/bin/env node
import { blocked, codeOf } from "../core/errors.ts";
import { EXIT } from "./exit-codes.ts";
import { runCommandLine } from "./run.ts";

/** The first Ctrl-C stops the work in good order; a second one leaves at once. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(name, () => {
      if (controller.signal.aborted) process.exit(EXIT.interrupted);
      controller.abort(blocked("interrupted", "Interrupted.", "Nothing is lost: run the command again to resume."));
    });
  }
  return controller.signal;
}

process.stdout.on("error", (error) => {
  // A reader such as `head` has seen enough.
  if (codeOf(error) !== "EPIPE") throw error;
});

process.exitCode = await runCommandLine(process.argv.slice(2), interruption());
