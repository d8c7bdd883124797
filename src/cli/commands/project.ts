import type { Commands } from "../command.ts";
import { EXIT } from "../exit-codes.ts";
import { askAboutInit } from "../terminal/init-questions.ts";
import { lines, table } from "../terminal/layout.ts";
import { green, red, yellow } from "../terminal/style.ts";
import { presentDemo } from "../views/demo.ts";
import { presentInit } from "../views/init.ts";

const COLOURS = { ok: green, note: yellow, problem: red };

export const projectCommands: Commands = {
  demo: {
    summary: "Take made-up feedback through the loop, in a scratch folder",
    flags: {
      "--dir <dir>": "a new or empty folder for it (default: a temporary one)",
      "--serve": "go on until something waits at every stage, and serve the dashboard",
      "--port <n>": "with --serve: the port; 0 picks a free one (default: 7433)",
    },
    examples: ["hearsay demo", "hearsay demo --serve"],
    present: presentDemo,
    servesHttp: ({ dir }, { serve, port }) => (serve ? { dir, settings: { port } } : undefined),
  },
  init: {
    summary: "Set Hearsay up in this project; contacts nothing",
    flags: {
      "-y, --yes": "write the proposed config without asking",
      "--target <branch>": "the branch that fixes go to and settings come from; also changes it in an existing project",
      "--embeddings <off|local>": "local: match reports by meaning too, with a model that the first import downloads",
      "--tracker": "work on GitHub or Gitea: progress and commands on issues, and review in pull requests",
      "--workflow": "the same, and write a workflow that runs Hearsay with no server",
      "--notices <kind>": "say when someone is needed: slack, discord, email or webhook",
    },
    examples: [
      "hearsay init",
      "hearsay init --yes --workflow --notices slack",
      "hearsay init --yes --embeddings local",
    ],
    present: presentInit,
    exitCode: ({ config }) => (config === "proposed" ? EXIT.badInput : EXIT.done),
    ask: async (result, input) => (result.config === "proposed" ? askAboutInit(result, input) : undefined),
  },
  doctor: {
    summary: "Check the sandbox, tools and tokens, and name each cure",
    examples: ["hearsay doctor"],
    present: ({ checks }) =>
      table(checks.map(({ topic, result, message, cure }) => [COLOURS[result](result), topic, lines(message, cure)])),
    exitCode: ({ checks }) => (checks.some(({ result }) => result === "problem") ? EXIT.blocked : EXIT.done),
  },
};
