import { existsSync } from "node:fs";
import { z } from "zod";
import { HearsayError } from "../../core/errors.ts";
import type { Project } from "../../domain/project.ts";
import { runEngine } from "../../engine/run.ts";
import type { StepOutcome } from "../../engine/run-step.ts";
import { STEPS } from "../../engine/steps.ts";
import { listenToSources } from "../../stages/intake/collect-step.ts";
import { followForge } from "../../stages/release/follow-forge.ts";
import { lazySandbox } from "../../system/sandbox/index.ts";
import { sweepScratch } from "../../system/scratch.ts";
import { loadSettings } from "../../system/settings.ts";
import { Count, Flag, projectOperation } from "../operation.ts";
import { viewStatus } from "./status.ts";

/** Reads the settings anew each time, so that switching something off takes effect without a restart. */
export function followSettings(project: Project): () => Promise<Project | undefined> {
  let lastError = "";
  return async () => {
    try {
      const { root, configFile } = project;
      const settings = await loadSettings(root, existsSync(configFile) ? configFile : undefined);
      lastError = "";
      return { ...project, config: settings.config, sandbox: lazySandbox(settings) };
    } catch (error) {
      if (!(error instanceof HearsayError)) throw error;
      if (error.message !== lastError)
        project.progress({ message: `Paused until the config is mended. ${error.message}` });
      lastError = error.message;
      return undefined;
    }
  };
}

const LOG_LEVELS = { done: "info", postponed: "warn", broke: "error" } as const;

export function reportOutcome(project: Project, { step, subject, result, message }: StepOutcome): void {
  project.progress({
    message: `${subject}  ${result === "done" ? "" : `${step} ${result}: `}${message}`,
    event: { name: "step", level: LOG_LEVELS[result], fields: { step, subject, result } },
  });
}

export const run = projectOperation({
  permission: "check",
  remote: { clearance: "private", without: ["watch", "concurrency"] },
  input: z
    .strictObject({ once: Flag, watch: Flag, dry_run: Flag, concurrency: Count.max(64).optional() })
    .refine(({ once, watch, dry_run }) => !watch || !(once || dry_run), {
      path: ["watch"],
      error: "cannot go with `once` or `dry_run`",
    }),
  async run({ watch, dry_run, concurrency }, project) {
    const steps: StepOutcome[] = [];
    if (dry_run) return { dry_run, steps, ...(await viewStatus(project)) };
    await sweepScratch();
    if (watch) project.progress({ message: "Watching for work. Ctrl-C stops it." });
    const stopListening = new AbortController();
    const listening = watch && listenToSources({ ...project, signal: stopListening.signal });
    await runEngine({
      steps: [followForge(watch), ...STEPS],
      current: watch ? followSettings(project) : async () => project,
      watch,
      // While watching, an agent's half hour must not hold up everything else.
      concurrency: concurrency ?? (watch ? 2 : 1),
      signal: project.signal,
      onOutcome(outcome) {
        if (outcome.message === "") return;
        if (!watch) steps.push(outcome);
        reportOutcome(project, outcome);
      },
    }).finally(() => {
      stopListening.abort();
      return listening;
    });
    return { dry_run, steps, ...(await viewStatus(project)) };
  },
});
