import { formatCommand } from "../core/records/wait.ts";
import type { Project } from "../domain/project.ts";
import { type Due, isDue, type Step, type Waiting } from "../domain/step.ts";
import { listFailedPolls } from "../stages/tracker/commands/polls.ts";
import { liveLeases, WORKERS_PREFIX } from "../store/leases.ts";
import type { StepFailure } from "../store/schema.ts";
import { listFailures } from "../store/step-failures.ts";
import { isProcessId } from "../system/host.ts";
import { isBackingOffAt } from "./failures.ts";

/** Everything that is pending, by what it waits for. `run`, `run --dry-run` and `status` all read this. */
export interface Agenda {
  due: Array<Due & { step: string }>;
  waiting: Array<Waiting & { step: string; command: string }>;
  /** Held under a lease right now: by the person who claimed it, or else by a Hearsay process. */
  running: Array<{ subject: string; claimed_by: string | null; until: string }>;
  retrying: StepFailure[];
  parked: StepFailure[];
}

/** With `only`, just what is pending for that subject. */
export async function readAgenda(project: Project, steps: readonly Step[], only?: string): Promise<Agenda> {
  const { db } = project.store;
  const leases = (await liveLeases(db, only)).filter(({ subject }) => !subject.startsWith(WORKERS_PREFIX));
  const held = new Set(leases.map(({ subject }) => subject));
  const resting = (await listFailures(db)).filter((failure) => isBackingOffAt(failure, project.store.now()));
  const agenda: Agenda = {
    due: [],
    waiting: [],
    running: leases.map(({ subject, holder, expires_at }) => ({
      subject,
      claimed_by: isProcessId(holder) ? null : holder,
      until: new Date(expires_at).toISOString(),
    })),
    retrying: [],
    parked: [],
  };
  for (const step of steps) {
    for (const pending of await step.survey(project, only)) {
      if (held.has(pending.subject) || pending.subject !== (only ?? pending.subject)) continue;
      const failure = resting.find((entry) => entry.step === step.name && entry.subject === pending.subject);
      if (!isDue(pending)) agenda.waiting.push({ step: step.name, ...pending, command: formatCommand(pending) });
      else if (failure) agenda[failure.retry_at === null ? "parked" : "retrying"].push(failure);
      else agenda.due.push({ step: step.name, ...pending });
    }
  }
  return agenda;
}

/** The agenda for a person to read, which also says when commands or closes cannot be read from a tracker. */
export async function readAgendaWithPolls(project: Project, steps: readonly Step[]): Promise<Agenda> {
  const agenda = await readAgenda(project, steps);
  const now = project.store.now();
  for (const failure of await listFailedPolls(project)) {
    if (failure.retry_at === null) agenda.parked.push(failure);
    else agenda.retrying.push(failure.retry_at > now ? failure : { ...failure, retry_at: now });
  }
  return agenda;
}
