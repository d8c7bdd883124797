import type { ResultOf } from "../../operations/index.ts";
import type { Commands, Input } from "../command.ts";
import { EXIT } from "../exit-codes.ts";
import { indent, lines, next, paragraphs, table } from "../terminal/layout.ts";
import { green, red, yellow } from "../terminal/style.ts";
import { presentDemo } from "../views/demo.ts";
import { presentWorkflow } from "../views/workflow.ts";

const COLOURS = { ok: green, note: yellow, problem: red };

function presentInit(result: ResultOf<"init">): string {
  const { config, config_file, content, git_repository, has_sources, target, workflow } = result;
  if (config === "proposed") {
    return paragraphs(
      `This would be ${config_file}:`,
      indent(content ?? "").trimEnd(),
      workflow && presentWorkflow(workflow),
      `Nothing is written yet; \`hearsay init --yes${workflow ? " --workflow" : ""}\` writes it.`,
    );
  }
  if (workflow) {
    const done = config === "kept" ? `Kept ${config_file}.` : `Wrote ${config_file}; commit it to ${target}.`;
    return paragraphs(done, presentWorkflow(workflow));
  }
  return paragraphs(
    config === "kept"
      ? `Kept ${config_file}. The store is ready${git_repository ? `, and the target is ${target}` : ""}.`
      : `Wrote ${config_file}; commit it to ${target}. Records go in .hearsay/, which git ignores.`,
    !git_repository && "This folder is not a git repository: the inbox works here, but fixes need one.",
    has_sources
      ? next("hearsay collect")
      : `For a GitHub project: gh issue list --state all --limit 5000 --json number,title,body,author,state,url,createdAt,updatedAt,labels,comments > issues.json\n${next("hearsay import issues.json")}`,
  );
}

async function askToWriteConfig(input: Input): Promise<Input | undefined> {
  const { confirm, isCancel, select } = await import("@clack/prompts");
  if ((await confirm({ message: "Write it?", initialValue: false })) !== true) return undefined;
  const options = [
    { value: "local", label: "Yes", hint: "across languages; the first import downloads 220 MB and is slower" },
    { value: "off", label: "No", hint: "by wording only" },
  ];
  const embeddings = input.embeddings ?? (await select({ message: "Match reports by meaning too?", options }));
  return isCancel(embeddings) ? undefined : { ...input, yes: true, embeddings };
}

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
      "--workflow": "also write a GitHub or Gitea workflow that runs Hearsay with no server",
    },
    examples: ["hearsay init", "hearsay init --yes --workflow", "hearsay init --yes --embeddings local"],
    present: presentInit,
    exitCode: ({ config }) => (config === "proposed" ? EXIT.badInput : EXIT.done),
    ask: async ({ config }, input) => (config === "proposed" ? askToWriteConfig(input) : undefined),
  },
  doctor: {
    summary: "Check the sandbox, tools and tokens, and name each cure",
    examples: ["hearsay doctor"],
    present: ({ checks }) =>
      table(checks.map(({ topic, result, message, cure }) => [COLOURS[result](result), topic, lines(message, cure)])),
    exitCode: ({ checks }) => (checks.some(({ result }) => result === "problem") ? EXIT.blocked : EXIT.done),
  },
};
