import { targetRef } from "../../adapters/forges/git/refs.ts";
import { INBOX_STATES } from "../../core/lifecycle.ts";
import { count } from "../../core/text.ts";
import { milliseconds } from "../../core/time/duration.ts";
import { readLessons } from "../../domain/lessons/read.ts";
import type { Project } from "../../domain/project.ts";
import type { Step } from "../../domain/step.ts";
import { rowsWhere } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { type Part, trimTask } from "../../store/trim.ts";

const SUBJECT = "retention";
const PARTS: readonly Part[] = ["logs", "evidence"];
/** One run trims at most this many, so that the other steps get a turn. */
const TASKS_AT_A_TIME = 100;

interface Expired {
  task_id: string;
  part: Part;
}

/** Drops the logs and evidence of tasks that ended long ago. Verdicts, reasons, patches and history stay. */
export const retentionStep: Step = {
  name: "retention",
  role: "maintenance",
  permission: "check",
  async survey(project, subject = SUBJECT) {
    const expired = subject === SUBJECT ? await findExpired(project) : [];
    return expired.length > 0 ? [{ subject, action: `drop ${describe(expired)}` }] : [];
  },
  async run(context) {
    const { store, config, signal } = context;
    const dropped: Expired[] = [];
    for (const { task_id, part } of (await findExpired(context)).slice(0, TASKS_AT_A_TIME)) {
      signal.throwIfAborted();
      const trimmed_at = store.now();
      const note = `[Dropped on ${trimmed_at.slice(0, 10)}, since retention.${part} is ${config.retention[part]}.]`;
      await store.transaction(async (tx) => {
        // Its problem may have got a new task since the survey.
        if ((await listTrimmableTasks(tx, part, trimmed_at, task_id)).length === 0) return;
        await trimTask(tx, { task_id, part, trimmed_at }, note);
        dropped.push({ task_id, part });
      });
    }
    return dropped.length > 0 ? `dropped ${describe(dropped)}` : "";
  },
};

function describe(expired: readonly Expired[]): string {
  return PARTS.flatMap((part) => {
    const { length } = expired.filter((each) => each.part === part);
    return length > 0 ? `the ${part} of ${count(length, "old task")}` : [];
  }).join(" and ");
}

async function findExpired(project: Project): Promise<Expired[]> {
  const { store, config } = project;
  const expired: Expired[] = [];
  for (const part of PARTS) {
    const age = config.retention[part];
    if (!age) continue;
    const before = new Date(Date.parse(store.now()) - milliseconds(age)).toISOString();
    for (const { task_id } of await listTrimmableTasks(store.db, part, before)) expired.push({ task_id, part });
  }
  if (expired.length === 0) return [];
  const cited = await citedByLessons(project);
  return cited ? expired.filter(({ task_id }) => !cited.has(task_id)) : [];
}

/**
 * The tasks that ended by `before` and still have this part. It leaves out a problem that is undecided or has an open
 * task, since a later task builds on the earlier ones.
 */
function listTrimmableTasks(db: Db, part: Part, before: string, task_id?: string): Promise<Array<{ task_id: string }>> {
  const underWay = db.selectFrom("tasks").select("cluster_id").where("ended_at", "is", null);
  const undecided = db.selectFrom("clusters").select("cluster_id").where("status", "in", INBOX_STATES);
  const query = db
    .selectFrom("tasks")
    .select("task_id")
    .where("ended_at", "<=", before)
    .where("cluster_id", "not in", underWay)
    .where("cluster_id", "not in", undecided)
    .where("task_id", "not in", db.selectFrom("trimmed").select("task_id").where("part", "=", part))
    .orderBy("ended_at");
  return (task_id ? query.where("task_id", "=", task_id) : query).execute();
}

/** The tasks that a lesson, or a proposal for one, rests on. Undefined while a lesson cannot be read. */
async function citedByLessons({ root, git, config, drift, store: { db } }: Project): Promise<Set<string> | undefined> {
  const files = [await readLessons({ root })];
  // Trimming cannot be undone, so a lesson counts even while a branch without it is checked out.
  const commit = drift && (await git.findCommit(targetRef(config)));
  if (commit) files.push(await readLessons({ git, commit }));
  if (files.some(({ broken }) => broken.length > 0)) return undefined;
  const lessons = files.flatMap((each) => each.lessons);
  const proposals = await rowsWhere(db, "lesson_proposals", { status: "waiting" }).select("proposed").execute();
  const texts = [...lessons.map(({ text }) => text), JSON.stringify(proposals)];
  const ids = new Set(texts.join("\n").match(/\b[a-z]+-[a-z0-9]{6,}\b/g));
  for (const { finding_id } of await db.selectFrom("lesson_sightings").select("finding_id").execute())
    ids.add(finding_id);
  const findings = await db.selectFrom("lesson_findings").select(["finding_id", "subject"]).execute();
  for (const { finding_id, subject } of findings) if (subject && ids.has(finding_id)) ids.add(subject);
  for (const { attempt_id, task_id } of await db.selectFrom("attempts").select(["attempt_id", "task_id"]).execute())
    if (ids.has(attempt_id)) ids.add(task_id);
  return ids;
}
