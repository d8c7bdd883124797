import type { Role } from "../../src/core/roles.ts";
import type { OperationName } from "../../src/operations/index.ts";
import type { plantedProject } from "./planted.ts";

const READERS: Role[] = [
  "collector",
  "triager",
  "worker",
  "reviewer",
  "releaser",
  "notifier",
  "maintenance",
  "curator",
];

/** Who besides an owner may call what. Written from the design's table of roles, and on purpose not from the code's. */
const GRANTS: Array<[Role[], string]> = [
  [
    READERS,
    `whoami, status, overview, demo, inbox, digest, signal list, signal show, cluster list, cluster show, proposal list,
    proposal show, task list, task show, outbox list, outbox show, case list, case show, lesson list, lesson show,
    lesson findings, lesson proposals, incident list, signal queue, task waiting, baseline list, metrics, questions,
    contribution show, contribution due, notice list`,
  ],
  [["intake", "collector"], "intake"],
  [READERS, "mcp"],
  [["collector"], "init, import, collect, eval"],
  [
    ["triager"],
    `triage, signal label, signal unlabel, cluster merge, cluster split, cluster undo, cluster close, cluster reopen, cluster decide, cluster mark-read,
    proposal brief, proposal submit, proposal approve, proposal dismiss, task start, task cancel`,
  ],
  [["worker"], "task claim, task renew, task submit, task unclaim"],
  [["reviewer"], "task review, contribution prove, contribution record"],
  [
    ["worker", "reviewer", "releaser", "maintenance"],
    "prove, contribution pack, contribution test, eval proof, verify, task prove, lesson prove, case discover, doctor, serve, worker, run, retry, tracker preview",
  ],
  [["releaser"], "task publish, task merge, task release, task rollback, task link"],
  [
    ["notifier"],
    "outbox edit, outbox approve, outbox mark-sent, outbox cancel, notice test, tracker backfill, tracker open",
  ],
  [["maintenance"], "lesson review, lesson add, incident add"],
  [["curator"], "lesson apply, lesson dismiss"],
  [
    [],
    `task waive, task attest, signal forget, signal reveal, case init, case draft, case admit, case reject, baseline approve,
    token create, token list, token revoke, pause, resume, backup, restore, export, migrate`,
  ],
];

export const ALL_ROLES: Role[] = ["intake", ...READERS, "owner"];

export const ALLOWED = new Map(
  GRANTS.flatMap(([roles, names]) => names.split(/,\s+/).map((name): [string, Role[]] => [name, [...roles, "owner"]])),
);

/** These name paths or commands, never end, or handle tokens. */
export const LOCAL_ONLY = [
  "init",
  "demo",
  "serve",
  "worker",
  "mcp",
  "doctor",
  "notice list",
  "notice test",
  "eval",
  "eval proof",
  "import",
  "backup",
  "restore",
  "export",
  "migrate",
  "contribution pack",
  "contribution test",
  "contribution record",
  "case init",
  "case discover",
  "token create",
  "token list",
  "token revoke",
];

/** What a field of a remote act names: in any operation, or in the one given. */
export const SUBJECTS: Record<string, string> = {
  cluster_id: "problem",
  signal_id: "signal",
  signal_ids: "signal",
  task_id: "task",
  outbox_id: "outbox_item",
  outbox_ids: "outbox_item",
  proposal_id: "proposal",
  "cluster merge: others": "problem",
  "lesson add: finding": "finding",
};

/** The ids that are not checked before the handler runs. Lessons and cases are in git, which clearance does not cover. */
export const UNCHECKED_IDS: Record<string, string> = {
  "cluster decide: cluster_ids": "checked_in_run",
  "baseline approve: case_id": "unrestricted",
  "lesson add: id": "unrestricted",
  "lesson apply: ids": "checked_in_run",
  "lesson dismiss: ids": "checked_in_run",
  "lesson prove: lesson_id": "unrestricted",
};

export type Planted = Awaited<ReturnType<typeof plantedProject>>;

/** Every way to call each read, with the id of every record in the store. */
export async function inputsOfReads({ call, session }: Planted): Promise<Partial<Record<OperationName, object[]>>> {
  const { db } = (await session().project()).store;
  const problems = await db.selectFrom("clusters").select("cluster_id").execute();
  const tasks = await db.selectFrom("tasks").select("task_id").execute();
  const searches = [{}, { query: "status:accepted" }, { query: "is:critical" }, { sort: "people" }];
  return {
    whoami: [{}],
    status: [{}],
    overview: [{}],
    metrics: [{}],
    inbox: searches,
    digest: ["public", "internal", "private"].map((audience) => ({ audience, since: "4w" })),
    "cluster list": searches,
    "cluster show": problems,
    "signal list": [{}, ...problems.map(({ cluster_id }) => ({ cluster: cluster_id }))],
    "signal show": await db.selectFrom("signals").select("signal_id").execute(),
    "proposal list": [{ all: true }],
    "proposal brief": problems,
    "proposal show": await db.selectFrom("proposals").select("proposal_id").execute(),
    "task list": [{}],
    questions: [{}, { unanswered: true }],
    "signal queue": [{}, { relevance: "irrelevant" }],
    "task waiting": [{}],
    "baseline list": [{}],
    "task show": [...tasks, ...problems.map(({ cluster_id }) => ({ task_id: cluster_id }))].map((task) => ({
      ...task,
      diff: true,
    })),
    "outbox list": [{}],
    "outbox show": await db.selectFrom("outbox").select("outbox_id").execute(),
    "case list": [{}, { status: "proposed" }],
    "case show": await db.selectFrom("candidates").select("candidate_id as id").execute(),
    "lesson list": [{}],
    "lesson show": (await call("lesson list", {})).lessons.map(({ lesson_id }) => ({ lesson_id })),
    "lesson findings": [{}],
    "lesson proposals": [{ all: true }],
    "incident list": [{}],
    "contribution show": [{ pull: 1 }],
    "contribution due": [{}],
  };
}
