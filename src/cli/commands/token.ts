import { type Commands, LIMIT_FLAG } from "../command.ts";
import { facts, next, table, when } from "../terminal/layout.ts";
import { bold } from "../terminal/style.ts";

export const tokenCommands: Commands = {
  whoami: {
    summary: "Show who you are to Hearsay, and what you may do",
    examples: ["hearsay whoami"],
    present: ({ id, roles, permissions, clearance, project }) =>
      facts({ You: id, Project: project, Roles: roles.join(", "), May: permissions.join(", "), Clearance: clearance }),
  },
  "token create": {
    summary: "Make a token for the API, the dashboard or MCP over HTTP",
    arguments: { "<name>": "who or what will use it; the history shows token:<name>" },
    flags: {
      "--role <role>":
        "intake, collector, triager, worker, reviewer, releaser, notifier, maintenance, curator or owner",
      "--clearance <audience>": "the narrowest reports that it may see: public (the default), internal or private",
      "--expires <time>": "how long it lasts: 90d by default, 366d at most",
    },
    examples: [
      "hearsay token create feedback-form --role intake",
      "hearsay token create support --role triager --clearance internal --expires 30d",
    ],
    present: ({ name, roles, clearance, expires_at, token }) => [
      facts({ Name: name, Role: roles.join(", "), Clearance: clearance, Expires: `${when(expires_at)} UTC` }),
      bold(token),
      "Copy it now: only its hash is kept. Send it as `Authorization: Bearer <token>`.",
    ],
  },
  "token list": {
    summary: "List tokens and dashboard sign-ins",
    flags: { "--all": "revoked ones too", ...LIMIT_FLAG },
    examples: ["hearsay token list"],
    present(tokens) {
      if (tokens.length === 0) return ["There are no tokens.", next("hearsay token create <name> --role <role>")];
      const rows = tokens.map(({ name, roles, clearance, status, expires_at, created_by }) => [
        name,
        roles.join(", "),
        clearance,
        status,
        when(expires_at),
        created_by,
      ]);
      return table(rows, ["Name", "Role", "Clearance", "Status", "Expires (UTC)", "Made by"]);
    },
  },
  "token revoke": {
    summary: "End a token or a dashboard sign-in at once",
    arguments: { "<name>": "as `token list` shows it" },
    examples: ["hearsay token revoke feedback-form"],
    present: ({ name }) => `Revoked ${name}. Its next request will be refused.`,
  },
};
