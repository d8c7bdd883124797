import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { InputOf } from "../../src/operations/index.ts";
import type { Prover } from "../../src/verify/proof/prover.ts";
import { openProject, type TestProject, testProject } from "./project.ts";
import { copyFolder, type Files, folder, git, write } from "./repository.ts";
import { scriptedProver } from "./scripted-prover.ts";

const suite = (body: string) => `const { test } = require("node:test");
const assert = require("node:assert/strict");
const { slug } = require("../src/slug.js");
${body}\n`;

/** A one-function product whose bug is that only the first space becomes a dash. */
export const BUGGY = 'exports.slug = (text) => text.toLowerCase().replace(" ", "-");\n';
export const FIXED = BUGGY.replace("replace(", "replaceAll(");
export const TEST_ONLY = {
  "test/spaces.test.js": suite('test("every space", () => assert.equal(slug("a b c"), "a-b-c"));'),
};
export const FIX = { "src/slug.js": FIXED, ...TEST_ONLY };
export const PRODUCT = {
  "src/slug.js": BUGGY,
  "test/slug.test.js": suite('test("lower case", () => assert.equal(slug("Hi"), "hi"));'),
  "README.md": "Slugs\n",
};

export const REPORT = {
  source: "forum",
  source_scope: "help",
  source_id: "1",
  author: "user-a",
  title: "Links are broken for long titles",
  body: "Bug: a title with three words gives a link with a space in it, and the page fails to load.",
};

export const person = (id: string) => ({ id, roles: ["triager", "worker", "reviewer"] as const });

/** What a scripted program does on one call: it writes files, runs code and prints an answer. The last turn repeats. */
export interface Turn {
  write?: Files;
  code?: string;
  answer?: unknown;
}

/** A worker's turn that writes these files and says that it is done. */
export const offers = (files: Files): Turn => ({
  write: files,
  answer: { outcome: "done", hypothesis: "Only one space" },
});
export const APPROVES: Turn = { answer: { verdict: "approve", findings: [] } };

const SCRIPT = `const fs = require("node:fs");
const [, , base] = process.argv;
const input = JSON.parse(fs.readFileSync(0, "utf8"));
fs.appendFileSync(base + ".log", JSON.stringify({ ...input, cwd: process.cwd(), env: process.env, pid: process.pid }) + "\\n");
const turns = JSON.parse(fs.readFileSync(base + ".json", "utf8"));
const turn = turns[fs.readFileSync(base + ".log", "utf8").split("\\n").length - 2] ?? turns.at(-1);
for (const [name, text] of Object.entries(turn.write ?? {})) fs.writeFileSync(name, text);
eval(turn.code ?? "");
if (turn.answer) console.log(JSON.stringify(turn.answer));
`;

export interface LoopOptions {
  worker?: Turn[] | null;
  reviewer?: Turn[] | null;
  sender?: Turn[] | null;
  agent?: object;
  config?: object;
  files?: Files;
  databaseUrl?: string;
  /** The default is the scripted one. Give `realProver` where the proof is part of what is tested. */
  prover?: Prover;
  /** The rows to import. With null, reports are collected from the sources in `config`. */
  reports?: object[] | null;
  triage?: Partial<InputOf<"triage">>;
}

/** The buggy product, with scripts for its agents and its reply command. Null leaves a script out. */
export function scriptedProject(options: LoopOptions = {}) {
  const { worker = [offers(FIX)], reviewer = [APPROVES], sender = [{}] } = options;
  const scripts = folder();
  const program = (name: string, turns: Turn[] | null) => {
    write(scripts, { [`${name}.json`]: JSON.stringify(turns) });
    return turns ? `node tools/script.cjs ${join(scripts, name)}` : undefined;
  };
  const agent = (name: string, turns: Turn[] | null) =>
    turns ? { kind: "command", run: program(name, turns), ...options.agent } : undefined;
  const config = {
    checks: { test: { runner: "node", command: "node --test" } },
    agents: { worker: agent("worker", worker), reviewer: agent("reviewer", reviewer) },
    replies: { command: program("sender", sender) },
    autonomy: { work: "auto" },
    sandbox: "none",
    // Where a test turns the sandbox on, the scripts still have to keep their logs.
    sandbox_paths: { write: [scripts] },
    ...options.config,
  };
  const project = testProject(
    config,
    { ...PRODUCT, "tools/script.cjs": SCRIPT, ...options.files },
    { prover: scriptedProver, ...options },
  );
  return { ...project, config, scripts, calls: callsIn(scripts) };
}

/** What each call of a scripted program was given. */
const callsIn = (scripts: string) => (name: "worker" | "reviewer" | "sender") => {
  const log = join(scripts, `${name}.log`);
  const lines = existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
};

/** The scripted project with one reported problem. */
export async function reportedProblem(options: LoopOptions = {}) {
  const { config, scripts, ...project } = scriptedProject(options);
  await (options.reports === null ? project.call("collect", {}) : project.importRows(options.reports ?? [REPORT]));
  const [{ cluster_id }, ...others] = await project.call("cluster list", {});
  if (others.length > 0)
    await project.call("cluster merge", { cluster_id, others: others.map((other) => other.cluster_id) });
  return withProblem(project, { cluster_id, config, scripts });
}

interface Problem<Config> {
  cluster_id: string;
  config: Config;
  /** The folder that holds the scripted programs' turns and logs. */
  scripts: string;
}

function withProblem<Config>(project: TestProject, problem: Problem<Config>) {
  const { cluster_id, scripts } = problem;
  return {
    ...project,
    ...problem,
    run: () => project.call("run", { once: true }),
    states: async () => (await project.call("cluster show", { cluster_id })).history.map(({ to }) => to),
    accept: (more = {}) =>
      project.call("triage", {
        cluster_id,
        decision: "accept",
        reason: "Breaks links",
        acceptance: ["No link has a space"],
        ...more,
      }),
    calls: callsIn(scripts),
  };
}

function withTask(loop: Awaited<ReturnType<typeof reportedProblem>>, task_id: string) {
  return {
    ...loop,
    task_id,
    task: () => loop.call("task show", { task_id }),
    merge: () => loop.call("task merge", { task_id }),
  };
}

type Loop = ReturnType<typeof withTask>;

/** The problem after a person accepted it. No step has run yet. */
export async function acceptedTask(options: LoopOptions = {}) {
  const loop = await reportedProblem(options);
  return withTask(loop, String((await loop.accept(options.triage)).task_id));
}

/** The task after one run of the engine. With the default scripts, its fix is proven and approved. */
export const approvedTask = withReuse(async (options) => {
  const loop = await acceptedTask(options);
  await loop.run();
  return loop;
});

/** The task after its fix is merged, tagged v1.0.1 and tested there. */
export const verifiedTask = withReuse(async (options) => {
  const loop = await approvedTask(options);
  await loop.merge();
  git(loop.dir, "tag", "v1.0.1");
  await loop.run();
  return loop;
});

/** The script folders that the running test uses. A copy shares its original's, since the config names that path. */
const scriptsInUse = new Set<string>();

/** Builds a state once for each set of options, and gives later tests a copy of its folders. */
function withReuse(build: (options: LoopOptions) => Promise<Loop>) {
  const saved = new Map<string, { loop: Loop; project: string; scripts: string }>();

  async function buildOrCopy(options: LoopOptions) {
    const key = JSON.stringify(options);
    const state = saved.get(key);
    if (!state || options.prover || scriptsInUse.has(state.loop.scripts)) {
      const loop = await build(options);
      if (!options.prover && !loop.databaseUrl)
        saved.set(key, { loop, project: copyFolder(loop.dir), scripts: copyFolder(loop.scripts) });
      return loop;
    }
    const { cluster_id, config, scripts, task_id } = state.loop;
    rmSync(scripts, { recursive: true });
    copyFolder(state.scripts, scripts);
    const project = openProject(copyFolder(state.project), { prover: scriptedProver, ...options });
    return withTask(withProblem(project, { cluster_id, config, scripts }), task_id);
  }

  return async (options: LoopOptions = {}) => {
    const loop = await buildOrCopy(options);
    scriptsInUse.add(loop.scripts);
    onTestFinished(() => void scriptsInUse.delete(loop.scripts));
    return loop;
  };
}
