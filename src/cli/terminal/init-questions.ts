import type { InitResult } from "../../operations/project/init/index.ts";
import type { Input } from "../command.ts";

interface Question {
  message: string;
  /** Each choice stands for some flags. The first is the default. */
  choices: Array<{ label: string; hint?: string; flags: Input }>;
  isWanted(result: InitResult, input: Input): boolean;
}

const QUESTIONS: Question[] = [
  {
    message: "Work in this repository's issues and pull requests?",
    choices: [
      { label: "No", hint: "use the command line and the dashboard", flags: {} },
      { label: "Yes, in a workflow", hint: "no server; it comments, labels and replies", flags: { workflow: true } },
      { label: "Yes, from my own machine", hint: "the same, under `hearsay run --watch`", flags: { tracker: true } },
    ],
    isWanted: ({ git_repository, token }) => git_repository && !token,
  },
  {
    message: "Send a message when someone is needed?",
    choices: [
      { label: "No", flags: {} },
      { label: "To Slack", flags: { notices: "slack" } },
      { label: "To Discord", flags: { notices: "discord" } },
      { label: "By e-mail", flags: { notices: "email" } },
      { label: "To a webhook", flags: { notices: "webhook" } },
    ],
    isWanted: ({ notice }) => !notice,
  },
  {
    message: "Match reports by meaning too?",
    choices: [
      {
        label: "Yes",
        hint: "across languages; the first import downloads 220 MB and is slower",
        flags: { embeddings: "local" },
      },
      { label: "No", hint: "by wording only", flags: { embeddings: "off" } },
    ],
    isWanted: (_, { embeddings }) => embeddings === undefined,
  },
];

/** Asks whether to write the proposed config, and what its flags left open. Undefined if the person backs out. */
export async function askAboutInit(result: InitResult, input: Input): Promise<Input | undefined> {
  const { confirm, isCancel, select } = await import("@clack/prompts");
  if ((await confirm({ message: "Write it?", initialValue: false })) !== true) return undefined;
  const answers: Input = { ...input, yes: true };
  for (const { message, choices } of QUESTIONS.filter(({ isWanted }) => isWanted(result, input))) {
    const options = choices.map(({ label, hint, flags }) => ({ label, hint, value: flags }));
    const flags = await select<Input>({ message, options });
    if (isCancel(flags)) return undefined;
    Object.assign(answers, flags);
  }
  return answers;
}
