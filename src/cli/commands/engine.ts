import { count } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import type { Commands } from "../command.ts";
import { EXIT } from "../exit-codes.ts";
import { lines, next, paragraphs } from "../terminal/layout.ts";
import { cyan, yellow } from "../terminal/style.ts";
import { presentAgenda } from "../views/agenda.ts";
import { presentSpend } from "../views/model-spend.ts";
import { presentPauses } from "../views/pauses.ts";

function presentStatus(status: ResultOf<"status">, headline: string, dueHeading?: string): string {
  const { candidates } = status;
  return paragraphs(
    headline,
    presentPauses(status.paused),
    status.checkout && lines(yellow(status.checkout.message), status.checkout.hint),
    presentSpend(status.model_spend, " today"),
    presentAgenda(status, dueHeading),
    candidates > 0 &&
      `${count(candidates, "candidate case waits", "candidate cases wait")} to be admitted: ${cyan("hearsay case list")}`,
    status.next ? next(status.next) : candidates === 0 && "Nothing is waiting.",
  );
}

function describeSteps(done: number, undone: number): string {
  return `${count(done, "step")} done${undone > 0 ? `, ${undone} not` : ""}.`;
}

export const engineCommands: Commands = {
  run: {
    summary: "Do the steps that are due, from collecting to replying",
    flags: {
      "--once": "stop when nothing more can move (the default)",
      "--watch": "keep going until Ctrl-C",
      "--collect": "read every source first, however lately it was read",
      "--dry-run": "show what is due; reads the store and git, and changes nothing",
      "--leave-forks": "run no code from a fork or a stranger; `contribution due` lists the proofs that are left",
      "--concurrency <n>": "steps at a time (default: 1, or 2 with --watch)",
    },
    examples: ["hearsay run --once", "hearsay run --dry-run", "hearsay run --watch"],
    present(result) {
      if (result.dry_run) return presentStatus(result, "Dry run: nothing was changed.", "Would do first");
      if (result.steps.length === 0) return presentStatus(result, "Nothing was due.");
      const done = result.steps.filter((step) => step.result === "done").length;
      return presentStatus(result, describeSteps(done, result.steps.length - done));
    },
    exitCode: ({ steps }) => (steps.some(({ result }) => result === "broke") ? EXIT.failed : EXIT.done),
  },
  status: {
    summary: "Show what is waiting on whom, and what to type next",
    examples: ["hearsay status"],
    present(status) {
      const inbox = count(status.inbox, "problem waits", "problems wait");
      return presentStatus(status, `${count(status.signals, "signal")}; ${inbox} for a decision.`);
    },
  },
  retry: {
    summary: "Make failed and parked steps due again",
    arguments: { "[subject]": "only this task, problem or outbox item" },
    examples: ["hearsay retry", "hearsay retry t-4k9x2m7q0b"],
    present: (cleared) =>
      cleared.length === 0
        ? "No step had failed."
        : [`${count(cleared.length, "step is", "steps are")} due again.`, next("hearsay run --once")],
  },
  worker: {
    summary: "Take due steps until stopped, beside workers on other machines",
    flags: {
      "--roles <role...>":
        "only the steps of these roles: collector, triager, worker, reviewer, releaser, notifier, maintenance",
      "--concurrency <n>": "steps at a time (default: 2)",
    },
    examples: ["hearsay worker", "hearsay worker --roles worker,reviewer --concurrency 4"],
    present: ({ steps: { done, postponed, broke } }) => `Drained. ${describeSteps(done, postponed + broke)}`,
  },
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
