import { type CommandSpec, command } from "../command.ts";

export const serveCommands: CommandSpec[] = [
  command({
    name: "serve",
    summary: "Run the engine, and serve the dashboard and the HTTP API",
    flags: {
      "--port <n>": "the port; 0 picks a free one (default: 7433)",
      "--host <address>": "the address to listen on (default: 127.0.0.1)",
      "--public-url <url>": "where people reach it through a proxy",
      "--form-origin <url>...": "a site whose pages may post to /api/intake",
      "--no-engine": "serve only; leave the steps to `hearsay run`",
    },
    examples: ["hearsay serve", "hearsay serve --port 8080 --public-url https://hearsay.example.com"],
    serves: (settings) => ({ settings }),
    present: ({ engine }) => (engine ? "" : "The engine is left out: nothing moves until `hearsay run` does it."),
  }),
];
