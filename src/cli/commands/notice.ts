import { type Commands, LIMIT_FLAG } from "../command.ts";
import { EXIT } from "../exit-codes.ts";
import { lines, next, table, when } from "../terminal/layout.ts";
import { yellow } from "../terminal/style.ts";

export const noticeCommands: Commands = {
  "notice list": {
    summary: "List the notices of the last 90 days, newest first",
    flags: LIMIT_FLAG,
    examples: ["hearsay notice list --limit 10"],
    present(notices) {
      if (notices.length === 0) return ["No notice has been sent.", next("hearsay notice test")];
      const rows = notices.map(({ created_at, sent_at, destination, status, summary, error }) => [
        when(sent_at ?? created_at),
        destination,
        status,
        lines(summary, error && yellow(error)),
      ]);
      return table(rows, ["When (UTC)", "To", "Status", "Notice"]);
    },
  },
  "notice test": {
    summary: "Send a test notice",
    arguments: { "[destination]": "its name or kind (default: all of them)" },
    examples: ["hearsay notice test", "hearsay notice test slack"],
    present: (tries) =>
      table(
        tries.map(({ destination, status, error, hint }) => [destination, status, lines(error && yellow(error), hint)]),
      ),
    exitCode: (tries) => (tries.every(({ status }) => status === "sent") ? EXIT.done : EXIT.blocked),
  },
};
