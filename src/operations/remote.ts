import type { RemoteRule } from "./operation.ts";

const LOCAL = false;
const READ: RemoteRule = { reads: true };
const ACT: RemoteRule = { reads: false };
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
  import: LOCAL,
  "token create": LOCAL,
  "token list": LOCAL,
  "token revoke": LOCAL,
  whoami: READ,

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
  "cluster decide": ACT,
  triage: ACT,
  "proposal list": READ,
  "proposal show": READ,
  "proposal approve": ACT,
  "proposal dismiss": ACT,

  "task list": READ,
  "task show": READ,
  "task waiting": READ,
  "task start": ACT,
  "task claim": { ...ACT, without: ["dir"] },
  "task submit": ACT,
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
  "outbox approve": ACT,
  "outbox mark-sent": ACT,
  "outbox cancel": ACT,

  status: READ,
  run: { ...ACT_ON_ALL, without: ["watch", "concurrency"] },
  retry: ACT_ON_ALL,

  prove: ACT,
  // A draft's commands are ones that nobody has admitted.
  verify: { ...ACT, without: ["draft", "jobs", "repeat"] },
  "case init": LOCAL,
  "case discover": LOCAL,
  "case list": READ,
  "case show": READ,
  "case draft": ACT,
  "case admit": ACT,
  "case reject": ACT,
  "baseline list": READ,
  "baseline approve": ACT,

  "lesson list": READ,
  "lesson show": READ,
  "lesson findings": READ,
  "lesson proposals": READ,
  "lesson review": ACT_ON_ALL,
  "lesson add": { ...ACT, without: ["check"] },
  "lesson prove": ACT,
  "lesson apply": ACT,
  "lesson dismiss": ACT,
  "incident add": ACT,
  "incident list": READ,
} satisfies Record<string, RemoteRule | typeof LOCAL>;
