import { existsSync } from "node:fs";
import { z } from "zod";
import { HearsayError } from "../../core/errors.ts";
import { INBOX_STATES, type State } from "../../core/lifecycle.ts";
import type { Paused } from "../../core/records/pause.ts";
import { type ModelSpend, spentToday } from "../../domain/models/index.ts";
import type { Project } from "../../domain/project.ts";
import { type Agenda, readAgenda } from "../../engine/agenda.ts";
import { runEngine } from "../../engine/run.ts";
import type { StepOutcome } from "../../engine/run-step.ts";
import { STEPS } from "../../engine/steps.ts";
import { listenToSources } from "../../stages/intake/collect-step.ts";
import { followForge } from "../../stages/release/follow-forge.ts";
import { countWaitingCandidates } from "../../store/candidates.ts";
import { listPauses } from "../../store/pauses.ts";
import { clearFailures } from "../../store/step-failures.ts";
import { lazySandbox } from "../../system/sandbox/index.ts";
import { sweepScratch } from "../../system/scratch.ts";
import { loadSettings } from "../../system/settings.ts";
import { Count, Flag, projectOperation, Text } from "../operation.ts";

export interface StatusView extends Agenda {
  signals: number;
  /** Problems that wait for a decision. */
  inbox: number;
  /** Proposed cases that wait at the gate. They hold nothing up, so they are never `next`. */
  candidates: number;
  problems: Partial<Record<State, number>>;
  /** Today's, in the project's time zone. */
  model_spend: ModelSpend;
  paused: Paused[];
  /** The command that would move things on, if any would. */
  next: string | null;
}

async function viewStatus(project: Project): Promise<StatusView> {
  const { db } = project.store;
  const agenda = await readAgenda(project, STEPS);
  const stored = await db.selectFrom("signals").select(db.fn.countAll().as("total")).executeTakeFirstOrThrow();
  const counts = await db
    .selectFrom("clusters")
    .select(["status", db.fn.countAll().as("total")])
    .where("merged_into", "is", null)
    .where("reports", ">", 0)
    .groupBy("status")
    .execute();
  const problems: StatusView["problems"] = Object.fromEntries(
    counts.map(({ status, total }) => [status, Number(total)]),
  );
  const inbox = INBOX_STATES.reduce((sum, state) => sum + (problems[state] ?? 0), 0);
  const signals = Number(stored.total);
  const candidates = await countWaitingCandidates(db);
  const model_spend = await spentToday(project);
  const paused = await listPauses(db);
  return {
    signals,
    inbox,
    candidates,
    problems,
    model_spend,
    paused,
    ...agenda,
    next: nextCommand(agenda, inbox, signals),
  };
}

function nextCommand({ due, parked, waiting, running }: Agenda, inbox: number, signals: number): string | null {
  if (due.length > 0) return "hearsay run --once";
  if (parked.length > 0) return "hearsay retry";
  if (waiting[0]) return waiting[0].command;
  const claim = running.find(({ claimed_by }) => claimed_by);
  if (claim) return `hearsay task submit ${claim.subject}`;
  if (inbox > 0) return "hearsay inbox";
  return signals === 0 ? "hearsay import <file>" : null;
}

/** Reads the settings anew each time, so that switching something off takes effect without a restart. */
export function following(project: Project): () => Promise<Project | undefined> {
  let complaint = "";
  return async () => {
    try {
      const settings = await loadSettings(
        project.root,
        existsSync(project.configFile) ? project.configFile : undefined,
      );
      complaint = "";
      return { ...project, config: settings.config, sandbox: lazySandbox(settings) };
    } catch (error) {
      if (!(error instanceof HearsayError)) throw error;
      if (error.message !== complaint)
        project.progress({ message: `Paused until the config is mended. ${error.message}` });
      complaint = error.message;
      return undefined;
    }
  };
}

const LOG_LEVELS = { done: "info", postponed: "warn", broke: "error" } as const;

export function tellOutcome(project: Project, { step, subject, result, message }: StepOutcome): void {
  project.progress({
    message: `${subject}  ${result === "done" ? "" : `${step} ${result}: `}${message}`,
    event: { name: "step", level: LOG_LEVELS[result], fields: { step, subject, result } },
  });
}

export const engineOperations = {
  status: projectOperation({
    permission: "read",
    remote: { reads: true },
    input: z.strictObject({}),
    run: (_, project) => viewStatus(project),
  }),

  run: projectOperation({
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
        current: watch ? following(project) : async () => project,
        watch,
        // While watching, an agent's half hour must not hold up everything else.
        concurrency: concurrency ?? (watch ? 2 : 1),
        signal: project.signal,
        onOutcome(outcome) {
          if (outcome.message === "") return;
          if (!watch) steps.push(outcome);
          tellOutcome(project, outcome);
        },
      }).finally(() => {
        stopListening.abort();
        return listening;
      });
      return { dry_run, steps, ...(await viewStatus(project)) };
    },
  }),

  retry: projectOperation({
    permission: "check",
    remote: { clearance: "private" },
    input: z.strictObject({ subject: Text.optional() }),
    run: ({ subject }, { store }) => clearFailures(store.db, { subject }),
  }),
};
