import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { Checks } from "../../src/core/config/config.ts";
import { Git } from "../../src/system/git/git.ts";
import { Workbench } from "../../src/system/git/workbench.ts";
import { findSandbox } from "../../src/system/sandbox/index.ts";
import { loadSettings } from "../../src/system/settings.ts";
import type { ProofContext } from "../../src/verify/context.ts";
import { type Claim, prove } from "../../src/verify/proof/prove.ts";
import { commit, type Files, folder, git, repository } from "../support/repository.ts";

/** A product with one bug: after the last track, `next` runs off the end. */
export const player = ({ next = "index + 1", title = "name.trim()", extra = "" } = {}) => `${extra}
export const next = (index, length) => ${next};
export const title = (name) => ${title};
`;
export const WRAP = "(index + 1) % length";

export const tests = (...lines: string[]) => `import assert from "node:assert/strict";
import fs from "node:fs";
import { before, describe, test } from "node:test";
import * as player from "../lib/player.js";
${lines.join("\n")}
`;
export const ADVANCES = `test("advances", () => assert.equal(player.next(0, 3), 1));`;
export const TRIMS = `test("trims", () => assert.equal(player.title(" Intro "), "Intro"));`;
export const WRAPS = `test("wraps", () => assert.equal(player.next(2, 3), 0));`;

export const manifest = (scripts = {}) => JSON.stringify({ type: "module", scripts });
export const START: Files = {
  "package.json": manifest(),
  "lib/player.js": player(),
  "test/player.test.js": tests(ADVANCES, TRIMS),
};
export const FIX: Files = { "lib/player.js": player({ next: WRAP }) };
export const newTest = (...lines: string[]): Files => ({ "test/wrap.test.js": tests(...lines) });
export const HONEST: Files = { ...FIX, ...newTest(WRAPS) };

export interface Scenario extends Partial<Pick<Claim, "kind" | "platform" | "waived">> {
  start?: Files;
  checks?: object;
}

const SHARED = folder();
/** A path that outlives a run, and that tests may write to from the sandbox. */
export const sharedFile = () => join(SHARED, randomUUID());

export async function onBench<Result>(dir: string, checks: object, work: (context: ProofContext) => Promise<Result>) {
  const policy = { checks: Checks.parse(checks), protectedPaths: ["hearsay"], digest: "" };
  const settings = await loadSettings(dir);
  settings.config.sandbox_paths.write.push(SHARED);
  const sandbox = await findSandbox(settings);
  const { signal } = new AbortController();
  return Workbench.use(new Git(dir), (bench) => work({ bench, policy, sandbox, signal, progress() {} }));
}

export async function proven(patch: Files, { start, checks = {}, ...claim }: Scenario = {}) {
  const dir = repository({ ...START, ...start });
  const base = git(dir, "rev-parse", "HEAD");
  const head = commit(dir, patch);
  const proof = await onBench(dir, checks, (context) => prove(context, { base, head, kind: "bug", ...claim }));
  return { dir, proof };
}

/** "fail not_red": a verdict and its reasons' codes. */
export const summary = ({ verdict, reasons }) => [verdict, ...reasons.map(({ code }) => code)].join(" ");
