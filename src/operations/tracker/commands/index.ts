import type { Command } from "./command.ts";
import { link, prove } from "./contributions.ts";
import { accept, defer, investigate, reject } from "./decisions.ts";
import { duplicate, reopen } from "./regrouping.ts";
import { reply } from "./reply.ts";
import { attest, cancel, fix, merge, publish, rollback, waive } from "./tasks.ts";

/** Every command but `help`, in the order in which the help lists them. */
export const COMMANDS: Record<string, Command> = {
  accept,
  reject,
  defer,
  investigate,
  duplicate,
  reopen,
  fix,
  cancel,
  waive,
  publish,
  merge,
  prove,
  link,
  reply,
  attest,
  rollback,
};
