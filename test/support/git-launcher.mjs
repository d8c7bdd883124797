// The process that git-through-launcher.ts starts. It runs each command that it is sent, and sends back the outcome.
import { execFile } from "node:child_process";

process.on("message", ({ id, args, options, input }) => {
  const child = execFile("git", args, options, (error, stdout, stderr) =>
    process.send({ id, outcome: [error && { message: error.message, code: error.code }, stdout, stderr] }),
  );
  child.stdin?.on("error", () => {}).end(input);
});
