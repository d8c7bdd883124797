import { shortCommit } from "../../core/text.ts";
import { type Commands, LIMIT_FLAG } from "../command.ts";
import { next, paragraphs, screenWidth, table, truncate, when } from "../terminal/layout.ts";

export const incidentCommands: Commands = {
  "incident add": {
    summary: "Record something that went wrong after a change landed",
    arguments: { "<summary>": "what happened, in your own words" },
    flags: {
      "--faulty <rev>": "the commit that caused it",
      "--fix <rev>": "the commit that mended it",
      "--file <path>...": "a file that it is about (default: those of the commit)",
      "--link <url>": "where to read more",
      "--at <time>": "when it happened (default: now)",
    },
    examples: ['hearsay incident add "Exports were empty for an hour" --faulty 3f2a9c1 --fix 8be0d44'],
    present: ({ incident_id }) => paragraphs(`Recorded ${incident_id}.`, next("hearsay lesson review")),
  },
  "incident list": {
    summary: "List incidents and rollbacks, newest first",
    flags: LIMIT_FLAG,
    examples: ["hearsay incident list"],
    present(incidents) {
      if (incidents.length === 0) return "There are no incidents.";
      const rows = incidents.map(({ incident_id, happened_at, faulty, fix, summary }) => [
        ...[incident_id, when(happened_at), shortCommit(faulty ?? ""), shortCommit(fix ?? "")],
        truncate(summary, screenWidth() - 52),
      ]);
      return table(rows, ["INCIDENT", "WHEN", "FAULTY", "FIX", "SUMMARY"]);
    },
  },
};
