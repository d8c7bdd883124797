import { type CommandSpec, command } from "../command.ts";

export const mcpCommands: CommandSpec[] = [
  command({
    name: "mcp",
    summary: "Let your own agent triage, work or review, over MCP on stdio",
    flags: {
      "--role <role>": "triager, worker or reviewer, or another role that you have (default: worker)",
      "--clearance <visibility>": "which reports it may read: public, internal or private (default: public)",
      "--name <name>": "its identity; a worker and its reviewer need different ones (default: your git identity)",
    },
    examples: ["hearsay mcp", "hearsay mcp --role reviewer --name second-opinion --clearance internal"],
    present: ({ id, roles, clearance }) => `Serving MCP on stdio as ${id}: role ${roles[0]}, clearance ${clearance}.`,
    speaks: async (agent, options) => (await import("../../mcp/stdio.ts")).serveStdio(agent, options),
  }),
];
