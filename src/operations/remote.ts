import type { RemoteRule } from "./operation.ts";

const LOCAL = false;
const READ: RemoteRule = { reads: true };
/** Acts on the records that its input names, which are checked against the caller's clearance. */
const ACT: RemoteRule = { reads: false };
/** Touches no stored report, or checks the clearance itself. */
const ACT_FOR_ANY: RemoteRule = { reads: false, clearance: "public" };
/** For what works on, or answers from, all reports at once. */
const ACT_ON_ALL: RemoteRule = { reads: false, clearance: "private" };

/**
 * What callers over HTTP and MCP may have. Every operation needs a line here. A remote caller never names a path on
 * this machine, chooses a command, holds the server for ever or handles tokens: such an operation is `LOCAL`, or goes
 * `without` those fields.
 */
export const REMOTE_RULES = {
  init: LOCAL,
  demo: LOCAL,
  doctor: LOCAL,
  eval: LOCAL,
  serve: LOCAL,
  worker: LOCAL,
  import: LOCAL,
  mcp: LOCAL,
  "token create": LOCAL,
  "token list": LOCAL,
  "token revoke": LOCAL,
  backup: LOCAL,
  restore: LOCAL,
  export: LOCAL,
  migrate: LOCAL,
  whoami: READ,

  intake: ACT_FOR_ANY,
  collect: ACT_ON_ALL,
  "signal list": READ,
  "signal show": READ,
  "signal queue": READ,
  "signal label": ACT,
  "signal unlabel": ACT,
  "signal forget": ACT_ON_ALL,

  inbox: READ,
  digest: READ,
  "cluster list": READ,
  "cluster show": READ,
  "cluster merge": ACT,
  "cluster split": ACT,
  "cluster undo": ACT,
  "cluster close": ACT,
  "cluster reopen": ACT,
  "cluster decide": ACT_FOR_ANY,
  triage: ACT,
  "proposal list": READ,
  "proposal show": READ,
  "proposal brief": READ,
  "proposal submit": ACT,
  "proposal approve": ACT,
  "proposal dismiss": ACT,

  "task list": READ,
  "task show": READ,
  "task waiting": READ,
  "task start": ACT,
  "task claim": { ...ACT, without: ["dir"] },
  "task renew": ACT,
  "task submit": { ...ACT, without: ["patch_file"] },
  "task unclaim": ACT,
  "task prove": ACT,
  "task waive": ACT,
  "task review": ACT,
  "task publish": ACT,
  "task merge": ACT,
  "task release": ACT,
  "task attest": ACT,
  "task rollback": ACT,
  "task cancel": ACT,
  "task link": ACT,

  "outbox list": READ,
  "outbox show": READ,
  "outbox edit": ACT,
  "outbox approve": ACT_FOR_ANY,
  "outbox mark-sent": ACT_FOR_ANY,
  "outbox cancel": ACT_FOR_ANY,

  status: READ,
  overview: READ,
  metrics: READ,
  run: { ...ACT_ON_ALL, without: ["watch", "concurrency"] },
  retry: ACT_ON_ALL,
  pause: ACT_ON_ALL,
  resume: ACT_ON_ALL,

  prove: ACT_FOR_ANY,
  // A draft's commands are ones that nobody has admitted.
  verify: { ...ACT_FOR_ANY, without: ["draft", "jobs", "repeat"] },
  "case init": LOCAL,
  "case discover": LOCAL,
  "case list": READ,
  "case show": READ,
  "case draft": ACT_ON_ALL,
  "case admit": ACT_ON_ALL,
  "case reject": ACT_ON_ALL,
  "baseline list": READ,
  "baseline approve": ACT_FOR_ANY,

  "lesson list": READ,
  "lesson show": READ,
  "lesson findings": READ,
  "lesson proposals": READ,
  "lesson review": ACT_ON_ALL,
  "lesson add": { ...ACT_FOR_ANY, without: ["check"] },
  "lesson prove": ACT_FOR_ANY,
  "lesson apply": ACT_FOR_ANY,
  "lesson dismiss": ACT_FOR_ANY,
  "incident add": ACT_FOR_ANY,
  "incident list": READ,
} satisfies Record<string, RemoteRule | typeof LOCAL>;
