import { join } from "node:path";
import { CASES_FOLDER, type Priority } from "../../core/cases/case.ts";
import type { CaseRun } from "../../core/cases/plan.ts";
import { blocked } from "../../core/errors.ts";
import { lastLines, oneLine } from "../../core/text.ts";
import { milliseconds } from "../../core/time/duration.ts";
import { createFile } from "../../system/checkout-files.ts";
import { findSandbox } from "../../system/sandbox/index.ts";
import { withScratch } from "../../system/scratch.ts";
import type { Settings } from "../../system/settings.ts";
import { parseCase } from "../../verify/cases/load.ts";
import { runCase } from "../../verify/cases/run/index.ts";
import { filesOnDisk } from "../../verify/cases/source.ts";
import { slugify, toYaml } from "./drafts.ts";
import { readCaseFiles, refuseRepeatedId } from "./files.ts";
import { assertionFor, MATCH_ANYTHING } from "./record-assertion.ts";

export interface RecordRequest {
  id?: string;
  run: string;
  probe: string[];
  handle?: string;
  until?: string;
  deadline?: string;
  scenario?: string;
  covers: string[];
  priority: Priority;
}

export interface RecordedCase {
  id: string;
  file: string;
  priority: Priority;
  yaml: string;
  /** Where the recording is looser than what was observed, and why. */
  notes: string[];
}

/** Runs a command as `verify` would, and writes a draft that expects what was observed. */
export async function recordCase(
  settings: Settings,
  request: RecordRequest,
  signal: AbortSignal,
): Promise<RecordedCase> {
  const { run, handle, scenario, covers, priority } = request;
  const id = request.id ?? slugify(scenario ?? run);
  const file = `${CASES_FOLDER}/${id}.yaml`;
  refuseRepeatedId(id, await readCaseFiles(settings.root), "Name another: `hearsay case init <id> --run ...`.");
  const head = { id, entrypoint: oneLine(run, 200), scenario, priority, status: "draft", covers };
  const textWith = (expects: object[]): string => toYaml({ ...head, trigger: { run, handle }, expects });

  const targets = expectationTargets(request);
  const acceptingAnything = textWith(targets.map((each) => ({ ...each, assert: MATCH_ANYTHING })));
  const ran = await runOnce(settings, file, acceptingAnything, signal);
  if (ran.verdict !== "pass") {
    throw blocked(
      "nothing_recorded",
      [`No case was recorded: ${ran.reason}`, lastLines(ran.log, 10)].filter(Boolean).join("\n"),
      "The command and its probes have to succeed. For what appears later, add `until`.",
      { field: "run" },
    );
  }
  const recorded = targets.map((each, index) => ({
    ...each,
    ...assertionFor(ran.expectations[index]?.observed ?? "", ran.handle),
  }));
  const yaml = textWith(recorded.map(({ note: _note, ...expectation }) => expectation));
  await createFile(settings.root, file, yaml);
  const notes = recorded.flatMap(({ target, note }) => (note ? `For "${target}", ${note}.` : []));
  return { id, file, priority, yaml, notes };
}

function expectationTargets(request: RecordRequest): Array<{ target: string; probe: unknown }> {
  const { probe, until, deadline = "30s" } = request;
  if (probe.length === 0) return [{ target: "its output", probe: "trigger" }];
  const wait = { until: { matches: until }, deadline, every: "100ms", backoff: 2 };
  return [...new Set(probe)].map((run, index) => ({
    target: oneLine(run, 200),
    probe: { run },
    ...(until && index === 0 && { wait }),
  }));
}

async function runOnce(settings: Settings, file: string, text: string, signal: AbortSignal): Promise<CaseRun> {
  const { root, config } = settings;
  const loaded = { ...parseCase(file, text), file, source: filesOnDisk(root) };
  const sandbox = await findSandbox(settings);
  const timeoutMs = milliseconds(config.checks.timeout);
  const place = { root, readable: [], sandbox, timeoutMs, signal };
  return withScratch((scratch) => runCase({ ...place, home: join(scratch, "home") }, loaded));
}
