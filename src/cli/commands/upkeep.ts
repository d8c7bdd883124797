import { describePauses, OUTWARD } from "../../core/records/pause.ts";
import { count, listOf } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import type { Commands } from "../command.ts";
import { next, paragraphs, when } from "../terminal/layout.ts";
import { presentPauses } from "../views/pauses.ts";
import { presentRecords } from "../views/records.ts";

const ACTIVITIES = { "[activities...]": `${listOf([...OUTWARD], "or")} (default: all)` };

function presentSaved({ file, bytes, records }: ResultOf<"backup">, wayBack: string): string {
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return paragraphs(
    `Wrote ${file} (${size}): ${presentRecords(records)}.`,
    `It holds private reports, so only you can read it. ${wayBack}`,
  );
}

export const upkeepCommands: Commands = {
  pause: {
    summary: "Stop agents, model calls, pushes, merges, posts and notices, on every machine",
    arguments: ACTIVITIES,
    flags: { "--reason <text>": "shown in `status` and on the dashboard" },
    examples: ['hearsay pause --reason "Release freeze"', "hearsay pause merging replies"],
    present: ({ paused }) => [
      presentPauses(paused),
      "What has begun runs to its end. Collecting, grouping and checks go on. `hearsay resume` ends the pause.",
    ],
  },
  resume: {
    summary: "End a pause",
    arguments: ACTIVITIES,
    examples: ["hearsay resume", "hearsay resume agents"],
    present: ({ resumed, paused }) => [
      resumed.length > 0
        ? `Resumed ${listOf(resumed)}.`
        : `${paused.length > 0 ? "That was not" : "Nothing was"} paused.`,
      paused.length > 0 && `${describePauses(paused)}.`,
      resumed.length > 0 && next("hearsay status"),
    ],
  },
  backup: {
    summary: "Save the whole store to one file, while Hearsay runs",
    arguments: { "<file>": "a new file, or an earlier backup to replace" },
    examples: ["hearsay backup ~/backups/hearsay-$(date +%F).backup"],
    present: (saved) => presentSaved(saved, "`hearsay restore FILE` brings it back."),
  },
  restore: {
    summary: "Put a backup's records in place of the present ones, which are kept",
    arguments: { "<file>": "a backup or an export" },
    examples: ["hearsay restore ~/backups/hearsay-2026-10-20.backup"],
    present: ({ taken_at, records, kept, held, erased, forgotten_known }) => [
      `Restored the store as it was at ${when(taken_at)} UTC: ${presentRecords(records)}.`,
      kept && `What it replaced is kept in ${kept}`,
      erased > 0 &&
        `${count(erased, "signal that was", "signals that were")} forgotten or deleted since then stayed erased.`,
      !forgotten_known &&
        "Nothing here says what was forgotten since then. If anything was, run `hearsay signal forget` again.",
      held > 0 && `${count(held, "reply is", "replies are")} held for you to check: they may have gone out since then.`,
      next(held > 0 ? "hearsay outbox list" : "hearsay status"),
    ],
  },
  export: {
    summary: "Write every record as JSON Lines that `import` reads again",
    arguments: { "<file>": "a new file, or an earlier export to replace" },
    examples: ["hearsay export ~/hearsay.jsonl"],
    present: (saved) => presentSaved(saved, "`hearsay import FILE` loads it into an empty project."),
  },
  migrate: {
    summary: "Move this project's records to an empty PostgreSQL database, or into a git ref",
    flags: { "--to <url>": "the database, with its password in PGPASSWORD or ~/.pgpass; or `ref`" },
    examples: ["hearsay migrate --to postgresql://hearsay@db.internal/hearsay", "hearsay migrate --to ref"],
    present: ({ from, records }, { to }) => [
      `Copied ${presentRecords(records)}, and checked every row.`,
      `Set ${to === "ref" ? "HEARSAY_STORE_KEY to that key" : "HEARSAY_DATABASE_URL to that URL"} wherever Hearsay runs. ${from} is as it was, and a process without the variable would go on from it and send its replies again.`,
    ],
  },
};
