import { z } from "zod";
import { isMirrored } from "../../adapters/forges/git/refs.ts";
import { HearsayError } from "../../core/errors.ts";
import { ROLE_NAMES, type Role } from "../../core/roles.ts";
import { count, listOf } from "../../core/text.ts";
import type { Project } from "../../domain/project.ts";
import type { Step } from "../../domain/step.ts";
import { sendNoticesNow, watchNotices } from "../../engine/notices/run.ts";
import { noticeStep } from "../../engine/notices/step.ts";
import { type EngineOptions, runEngine } from "../../engine/run.ts";
import type { StepOutcome } from "../../engine/run-step.ts";
import { STEPS } from "../../engine/steps.ts";
import type { WorkerOptions } from "../../engine/workers/context.ts";
import { runWorker } from "../../engine/workers/index.ts";
import { proveForkStep } from "../../stages/contributions/prove.ts";
import { listenToSources, wakeAllSources } from "../../stages/intake/collect-step.ts";
import { readForgePulls } from "../../stages/intake/follow-pulls.ts";
import { followForge } from "../../stages/release/follow-forge.ts";
import { clearFailures } from "../../store/step-failures.ts";
import { describeDrift } from "../../system/checkout/drift.ts";
import { lazySandbox } from "../../system/sandbox/index.ts";
import { sweepScratch } from "../../system/scratch.ts";
import { Count, Flag, operation, projectOperation, readOperation, Text } from "../operation.ts";
import type { Session } from "../session.ts";
import { followTrackers, watchTrackers } from "../tracker/steps.ts";
import { viewStatus } from "./status.ts";

/** Reads the settings anew each time, so that switching something off takes effect without a restart. */
function followSettings(session: Session, { signal, progress }: Project): () => Promise<Project | undefined> {
  let said: string | undefined;
  const sayOnce = (message: string | undefined): void => {
    if (message && message !== said) progress({ message });
    said = message;
  };
  return async () => {
    try {
      const project = await session.reloadSettings();
      sayOnce(describeDrift(project)?.message);
      // A sandbox may have been installed since it was last looked for.
      return { ...project, signal, sandbox: lazySandbox(project) };
    } catch (error) {
      if (!(error instanceof HearsayError)) throw error;
      sayOnce(`Paused until the config is mended. ${error.message}`);
      return undefined;
    }
  };
}

const LOG_LEVELS = { done: "info", postponed: "warn", broke: "error" } as const;

function reportOutcome(project: Project, { step, subject, result, message }: StepOutcome): void {
  project.progress({
    message: `${subject}  ${result === "done" ? "" : `${step} ${result}: `}${message}`,
    event: { name: "step", level: LOG_LEVELS[result], fields: { step, subject, result } },
  });
}

/** Runs the engine until it is stopped. Beside it, sources are listened to, commands taken and notices sent. */
async function keepWatching(
  session: Session,
  project: Project,
  options: Omit<EngineOptions, "current">,
): Promise<void> {
  const ended = new AbortController();
  const { signal } = ended;
  const reload = followSettings(session, project);
  let latest: Project | undefined;
  const besideOptions = { current: async () => latest, signal, onOutcome: options.onOutcome };
  const beside = Promise.all([
    listenToSources({ ...project, signal }),
    watchNotices(project, besideOptions),
    watchTrackers(session, project, besideOptions),
  ]);
  async function current(): Promise<Project | undefined> {
    latest = await reload();
    return latest;
  }
  await runEngine({ ...options, current }).finally(() => {
    ended.abort();
    return beside;
  });
}

const run = operation({
  permission: "check",
  remote: { clearance: "private", without: ["watch", "leave_forks", "concurrency"] },
  input: z
    .strictObject({
      once: Flag,
      watch: Flag,
      collect: Flag,
      dry_run: Flag,
      leave_forks: Flag,
      concurrency: Count.max(64).optional(),
    })
    .refine(({ once, watch, dry_run }) => !watch || !(once || dry_run), {
      path: ["watch"],
      error: "cannot go with `once` or `dry_run`",
    }),
  refUse: ({ watch, dry_run }) => (watch ? "endless" : dry_run ? "read" : "poll"),
  async run({ watch, collect, dry_run, leave_forks, concurrency }, session) {
    let project = await session.project();
    const steps: StepOutcome[] = [];
    if (dry_run) return { dry_run, steps, ...(await viewStatus(project, noticeStep("now"))) };
    await sweepScratch();
    // A job starts because something has happened, however lately the last one read the sources.
    if (collect || project.store.ref) await wakeAllSources(project);
    if (watch) project.progress({ message: "Watching for work. Ctrl-C stops it." });
    const { signal } = project;
    const onOutcome = (outcome: StepOutcome): void => {
      if (outcome.message === "") return;
      if (!watch) steps.push(outcome);
      reportOutcome(project, outcome);
    };
    const forgeStep = (): Step => followForge(watch, readForgePulls);
    const loop = STEPS.filter((step) => !leave_forks || step !== proveForkStep);
    // While watching, an agent's half hour must not hold up everything else.
    const options = { watch, concurrency: concurrency ?? (watch ? 2 : 1), signal, onOutcome };
    if (watch) await keepWatching(session, project, { ...options, steps: [forgeStep(), ...loop] });
    else {
      // Even a single run fetches a remote's target, which may bring new settings.
      const current = async (): Promise<Project> => {
        if (isMirrored(project.config)) project = await session.reloadSettings();
        return project;
      };
      const runLoop = (): Promise<void> => {
        const first = [noticeStep("alarm"), forgeStep(), ...followTrackers(session, false)];
        return runEngine({ ...options, steps: [...first, ...loop], current });
      };
      await runLoop();
      // Hearsay's own labels and comments change the issues. Read now, they leave the next job nothing to save.
      if (project.store.ref?.hasActed) await wakeAllSources(project).then(runLoop);
      await sendNoticesNow(project, onOutcome);
    }
    return { dry_run, steps, ...(await viewStatus(project)) };
  },
});

const STEP_ROLES = ROLE_NAMES.filter((role) => STEPS.some((step) => step.role === role));

/** `--roles a b` and `--roles a,b` mean the same. */
const Roles = z
  .array(z.string())
  .transform((words) => words.flatMap((word) => word.split(",")).map((word) => word.trim()))
  .pipe(z.array(z.enum(STEP_ROLES, `expected ${listOf(STEP_ROLES, "or")}`)).min(1));

interface WorkerReport {
  roles: Role[];
  concurrency: number;
  /** How its steps ended. */
  steps: Record<StepOutcome["result"], number>;
}

type WorkOptions = Omit<WorkerOptions, "databaseUrl">;

function describeStart({ config }: Project, { roles, concurrency }: WorkerReport, isQueued: boolean): string {
  const taking = `Taking ${count(concurrency, "step")} at a time as ${listOf(roles)}. SIGTERM or Ctrl-C drains.`;
  if (!isQueued)
    return `${taking}\nThe store is SQLite, so only this machine can work. Others need HEARSAY_DATABASE_URL.`;
  if (isMirrored(config) || roles.every((role) => role === "collector")) return taking;
  return `${taking}\nFixes are merged into this clone's ${config.project.target}. Other clones need forge.remote.`;
}

/** Runs every duty and step here, without a queue. */
async function workWithoutQueue({ drain, duties, onReady, ...options }: WorkOptions, roles: Role[]): Promise<void> {
  const ended = new AbortController();
  const signal = AbortSignal.any([drain, ended.signal]);
  onReady?.();
  const loops = [runEngine({ ...options, watch: true, signal }), ...roles.map((role) => duties?.[role]?.(signal))];
  const faults: unknown[] = [];
  const stopAll = (error: unknown): void => {
    if (!signal.aborted) faults.push(error);
    ended.abort();
  };
  await Promise.all(loops.map((loop) => loop?.catch(stopAll)));
  if (faults.length > 0) throw faults[0];
}

const worker = operation({
  permission: "check",
  remote: false,
  input: z.strictObject({ roles: Roles.default(STEP_ROLES), concurrency: Count.max(64).default(2) }),
  refUse: () => "endless",
  async run(input, session): Promise<WorkerReport> {
    const { databaseUrl, signal: drain } = session;
    const { concurrency } = input;
    const roles = STEP_ROLES.filter((role) => input.roles.includes(role));
    // SIGTERM lets running steps finish, so they get a signal that never aborts.
    const project = { ...(await session.project()), signal: new AbortController().signal };
    const report: WorkerReport = { roles, concurrency, steps: { done: 0, postponed: 0, broke: 0 } };
    const current = followSettings(session, project);
    const onOutcome = (outcome: StepOutcome): void => {
      if (outcome.message === "") return;
      report.steps[outcome.result] += 1;
      reportOutcome(project, outcome);
    };
    const options: WorkOptions = {
      project,
      current,
      concurrency,
      drain,
      onOutcome,
      steps: STEPS.filter(({ role }) => roles.includes(role)),
      onReady: () => project.progress({ message: describeStart(project, report, databaseUrl !== undefined) }),
      duties: {
        collector: async (signal) => listenToSources({ ...((await current()) ?? project), signal }),
        triager: (signal) => watchTrackers(session, project, { current, signal, onOutcome }),
        notifier: (signal) => watchNotices(project, { current, signal, onOutcome }),
        // The time of the last look at the forge is in this process's memory, so this step cannot go through the queue.
        releaser: (signal) =>
          runEngine({
            steps: [followForge(true, readForgePulls)],
            current,
            watch: true,
            concurrency: 1,
            signal,
            onOutcome,
          }),
      },
    };
    drain.addEventListener("abort", () =>
      project.progress({
        message: "Draining: running steps finish, and none starts. A second signal leaves at once.",
      }),
    );
    await sweepScratch();
    await (databaseUrl ? runWorker({ ...options, databaseUrl }) : workWithoutQueue(options, roles));
    return report;
  },
});

export const engineOperations = {
  status: readOperation({
    input: z.strictObject({}),
    run: (_, project) => viewStatus(project),
  }),

  run,
  worker,

  retry: projectOperation({
    permission: "check",
    remote: { clearance: "private" },
    input: z.strictObject({ subject: Text.optional() }),
    run: ({ subject }, { store }) => clearFailures(store.db, { subject }),
  }),
};
