import type { Role } from "../../src/core/roles.ts";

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
    lesson findings, lesson proposals, incident list, signal queue, task waiting, baseline list, metrics`,
  ],
  [["intake", "collector"], "intake"],
  [READERS, "mcp"],
  [["collector"], "init, import, collect, eval"],
  [
    ["triager"],
    `triage, signal label, signal unlabel, cluster merge, cluster split, cluster undo, cluster close, cluster reopen, cluster decide,
    proposal brief, proposal submit, proposal approve, proposal dismiss, task start, task cancel`,
  ],
  [["worker"], "task claim, task renew, task submit, task unclaim"],
  [["reviewer"], "task review"],
  [
    ["worker", "reviewer", "releaser", "maintenance"],
    "prove, verify, task prove, lesson prove, case discover, doctor, serve, worker, run, retry",
  ],
  [["releaser"], "task publish, task merge, task release, task rollback, task link"],
  [["notifier"], "outbox edit, outbox approve, outbox mark-sent, outbox cancel"],
  [["maintenance"], "lesson review, lesson add, incident add"],
  [["curator"], "lesson apply, lesson dismiss"],
  [
    [],
    `task waive, task attest, signal forget, case init, case draft, case admit, case reject, baseline approve,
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
  "eval",
  "import",
  "backup",
  "restore",
  "export",
  "migrate",
  "case init",
  "case discover",
  "token create",
  "token list",
  "token revoke",
];
