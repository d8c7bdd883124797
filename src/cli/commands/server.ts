import type { Commands } from "../command.ts";

export const serverCommands: Commands = {
  serve: {
    summary: "Run the engine, the dashboard, the HTTP API and MCP",
    flags: {
      "--port <n>": "the port; 0 picks a free one (default: 7433)",
      "--host <address>": "the address to listen on (default: 127.0.0.1)",
      "--public-url <url>": "where people reach it through a proxy",
      "--form-origin <url>...": "a site whose pages may post to /api/intake",
      "--no-engine": "serve only; leave the steps to `hearsay run`",
    },
    examples: ["hearsay serve", "hearsay serve --port 8080 --public-url https://hearsay.example.com"],
    servesHttp: (settings) => ({ settings }),
    present: ({ engine }) => (engine ? "" : "The engine is left out: nothing moves until `hearsay run` does it."),
  },
  mcp: {
    summary: "Let your own agent triage, work or review, over MCP on stdio",
    flags: {
      "--role <role>": "triager, worker or reviewer, or another role that you have (default: worker)",
      "--clearance <visibility>": "which reports it may read: public, internal or private (default: public)",
      "--name <name>": "its identity; a worker and its reviewer need different ones (default: your git identity)",
    },
    examples: ["hearsay mcp", "hearsay mcp --role reviewer --name second-opinion --clearance internal"],
    present: ({ id, roles, clearance }) => `Serving MCP on stdio as ${id}: role ${roles[0]}, clearance ${clearance}.`,
    servesStdio: async (agent, options) => (await import("../../mcp/stdio.ts")).serveStdio(agent, options),
  },
};
