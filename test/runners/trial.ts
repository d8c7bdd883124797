import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { untrustedEnvironment } from "../../src/system/environment.ts";
import { prove } from "../../src/verify/proof/prove.ts";
import type { Report, Runner, RunRequest, Tree } from "../../src/verify/runners/runner.ts";
import { onBench, summary } from "../proof/playlist.ts";
import { commit, type Files, folder, git, repository, write } from "../support/repository.ts";

export const treeOf = (files: Record<string, string>): Tree => ({
  paths: new Set(Object.keys(files)),
  read: async (path) => files[path],
});

/** One run of a real tool over `files`, as its runner reads it. */
export async function reportOf(runner: Runner, files: Files, given: Partial<RunRequest> & { command: string }) {
  const root = given.root ?? realpathSync(folder());
  write(root, files);
  const request = { root, scratch: folder(), env: untrustedEnvironment(), watched: [], ...given };
  const { command, env } = await runner.prepare(request);
  return runner.parse(request, spawnSync("sh", ["-c", command], { cwd: root, env, encoding: "utf8" }).stdout);
}

/** Each test's outcome by name, or its cause if it failed. */
export const outcomes = (report: Report | undefined) =>
  Object.fromEntries(report?.tests.map(({ name, outcome, failure }) => [name, failure?.cause ?? outcome]) ?? []);

export const loadErrors = (report: Report | undefined) =>
  Object.fromEntries([...(report?.fileErrors ?? [])].map(([file, { cause }]) => [file, cause]));

export const changesSetup = async (runner: Runner, path: string, before: string | undefined, after: string) => {
  const base = treeOf(before === undefined ? {} : { [path]: before });
  return (
    (await runner.setupChanges({ base, head: treeOf({ [path]: after }), changed: [path], commands: ["make test"] }))
      .length > 0
  );
};

export async function verdictOn(start: Files, patch: Files, checks: object) {
  const dir = repository(start);
  const claim = { base: git(dir, "rev-parse", "HEAD"), head: commit(dir, patch), kind: "bug" as const };
  return summary(await onBench(dir, checks, (context) => prove(context, claim)));
}
