import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { parse } from "yaml";
import { packageFile } from "../../src/system/package-files.ts";
import { copyFolder, folder, write } from "../support/repository.ts";

interface Run {
  /** The text of the workflow file. */
  workflow: string;
  cloneUrl: string;
  secrets: Record<string, string>;
  /** Gets a function that kills the running step with all that it has started. */
  onStep?(kill: () => void): void;
}

/**
 * Stands in for a runner: each job gets a fresh clone and only the variables that the file gives it, and its `run` steps
 * go to bash as they are. The actions for checkouts and artifacts are imitated, and Hearsay is installed already.
 */
export async function runWorkflow({ workflow, cloneUrl, secrets, onStep }: Run) {
  const values: Record<string, string> = Object.fromEntries(
    Object.entries(secrets).map(([name, value]) => [`secrets.${name}`, value]),
  );
  const fill = (text: string) => text.replace(/\$\{\{ ([\w.]+) \}\}/g, (_, name) => values[name] ?? "");
  // A longer condition is about the event, and every event here is one that starts the job.
  const holds = (condition = "") => {
    const [, name, value] = condition.match(/^([\w.]+) == '(\w+)'$/) ?? [];
    return !name || values[name] === value;
  };
  const [bin, artifacts] = [folder(), folder()];
  write(bin, { hearsay: `#!/bin/sh\nexec "${process.execPath}" "${packageFile("dist/hearsay.mjs")}" "$@"\n` });
  chmodSync(join(bin, "hearsay"), 0o755);
  const results: Record<string, "success" | "failure"> = {};
  let log = "";

  async function runJob(job): Promise<boolean> {
    const [cwd, temp] = [folder(), folder()];
    for (const step of job.steps) {
      if (!holds(step.if)) continue;
      const action = step.uses?.replace(/^actions\/|@.*/g, "");
      if (action === "checkout") await promisify(execFile)("git", ["clone", "-qb", step.with.ref, cloneUrl, cwd]);
      if (action === "upload-artifact") copyFolder(join(cwd, step.with.path), join(artifacts, step.with.name));
      if (action === "download-artifact") copyFolder(join(artifacts, step.with.name), join(cwd, step.with.path));
      if (!step.run) continue;
      const output = join(folder(), "output");
      const given = Object.entries<string>(step.env ?? {}).map(([name, value]) => [name, fill(value)]);
      const machine = { PATH: `${bin}:${process.env.PATH}`, HOME: temp, TMPDIR: temp, RUNNER_TEMP: temp };
      const env = { ...machine, GITHUB_OUTPUT: output, ...Object.fromEntries(given) };
      const child = spawn("bash", ["--noprofile", "--norc", "-ec", step.run], { cwd, env, detached: true });
      for (const stream of [child.stdout, child.stderr]) {
        stream.on("data", (text) => {
          log += text;
        });
      }
      onStep?.(() => process.kill(-child.pid, "SIGKILL"));
      if ((await once(child, "close"))[0] !== 0) return false;
      for (const [, name, value] of (existsSync(output) ? readFileSync(output, "utf8") : "").matchAll(/^(\w+)=(.*)/gm))
        values[`steps.${step.id}.outputs.${name}`] = value;
    }
    return true;
  }

  for (const [name, job] of Object.entries(parse(workflow).jobs)) {
    if ((job.needs && results[job.needs] !== "success") || !holds(job.if)) continue;
    results[name] = (await runJob(job)) ? "success" : "failure";
    for (const [output, value] of Object.entries<string>(job.outputs ?? {}))
      values[`needs.${name}.outputs.${output}`] = fill(value);
  }
  return { results, log };
}
