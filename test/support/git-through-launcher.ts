import childProcess, { type ExecFileOptions, fork } from "node:child_process";
import { syncBuiltinESMExports } from "node:module";
import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";

// Node starts a program by forking itself, which costs more the more memory it holds: 11 ms of CPU in a worker of the
// quick suite, against 3.5 ms in a new process. The suite starts git tens of thousands of times, so a small process
// starts it instead. It is the same git, with the same arguments, folder, environment and input.

type Callback = (...outcome: unknown[]) => void;

const launcher = fork(new URL("git-launcher.mjs", import.meta.url), { execArgv: [], serialization: "advanced" });
const callbacks = new Map<number, Callback>();
let lastId = 0;

launcher.on("message", ({ id, outcome }: { id: number; outcome: unknown[] }) => {
  callbacks.get(id)?.(...outcome);
  callbacks.delete(id);
});

function launchGit(args: string[], options: ExecFileOptions, callback: Callback) {
  const id = ++lastId;
  const stdin = new PassThrough();
  callbacks.set(id, callback);
  void buffer(stdin).then((input) => launcher.send({ id, args, options, input }));
  return { stdin };
}

childProcess.execFile = new Proxy(childProcess.execFile, {
  apply: (execFile, self, [file, args, options, callback]) =>
    file === "git" ? launchGit(args, options, callback) : execFile.call(self, file, args, options, callback),
});
syncBuiltinESMExports();
