import type { InputOf } from "../../../api/client.ts";

export type Choice = InputOf<"cluster decide">["decision"];

export interface Question {
  name: keyof InputOf<"triage"> | "as";
  label: string;
  hint?: string;
  /** `lines` is a list with one item on each line. */
  control: "text" | "paragraph" | "lines" | "date" | "number" | Record<string, string>;
  required?: true;
  /** Asked only for a single problem, since `cluster decide` does not take it. */
  singleOnly?: true;
}

interface ChoiceForm {
  name: string;
  /** The past tense, such as "Accepted". */
  done: string;
  /** What the decision will do, shown beside its button. */
  effect: string;
  questions: Question[];
  /** Optional questions, hidden until the person unfolds them. */
  more: Question[];
}

const NOTE: Question = { name: "reason", label: "Note", hint: "why", control: "paragraph", required: true };
const TELL_REPORTER: Question = {
  name: "tell_reporter",
  label: "Tell the reporter",
  hint: "posted on its issues",
  control: "paragraph",
};
const TRIGGERS: Question[] = [
  { name: "review_on", label: "Bring it back on", control: "date" },
  { name: "review_at_people", label: "Or at this many people", control: "number" },
  { name: "review_at_release", label: "Or with release", hint: "a tag, or next", control: "text" },
  { name: "review_when", label: "Or when", hint: "you watch for it", control: "text" },
];
const EVIDENCE: Question[] = [
  { name: "reproduced", label: "Reproduced", hint: "what you saw yourself", control: "lines", singleOnly: true },
  {
    name: "inference",
    label: "Inferred",
    hint: "what you think, but have not seen",
    control: "lines",
    singleOnly: true,
  },
  { name: "gap", label: "Missing evidence", control: "lines", singleOnly: true },
];
const KINDS = { "": "As classified", bug: "Bug", feature: "Feature" };
const PLATFORMS = { "": "Any", linux: "Linux", macos: "macOS", windows: "Windows" };
const CONTRACT: Question[] = [
  { name: "risk", label: "Risk", hint: "low, medium or high, and why", control: "text" },
  { name: "goal", label: "Goal", hint: "the commit's subject", control: "text", singleOnly: true },
  { name: "kind", label: "Kind", control: KINDS, singleOnly: true },
  { name: "platform", label: "Prove it on", control: PLATFORMS, singleOnly: true },
  { name: "attempts", label: "Attempts", control: "number", singleOnly: true },
  { name: "deadline", label: "Time for an attempt", hint: "such as 45m", control: "text", singleOnly: true },
  { name: "rollback", label: "How to undo it", control: "text", singleOnly: true },
  { name: "exclude", label: "Out of scope", hint: "a path or topic on each line", control: "lines", singleOnly: true },
];
const OUTCOMES = {
  "": "Choose…",
  answered: "Answered",
  duplicate: "Duplicate",
  obsolete: "Obsolete",
  fixed_elsewhere: "Fixed elsewhere",
};

export const CHOICES: Record<Choice, ChoiceForm> = {
  accept: {
    name: "Accept",
    done: "Accepted",
    effect: "It becomes a task, whose contract never changes.",
    questions: [
      NOTE,
      {
        name: "acceptance",
        label: "Acceptance cases",
        hint: "what must be true once it is fixed, one on each line",
        control: "lines",
        required: true,
      },
    ],
    more: [...CONTRACT, ...EVIDENCE],
  },
  investigate: {
    name: "Investigate",
    done: "Set aside for evidence",
    effect: "A question to the latest reporter goes to the outbox. A new or edited report brings the problem back.",
    questions: [
      NOTE,
      { name: "question", label: "Question", hint: "left empty, the project's usual one", control: "paragraph" },
    ],
    more: [...TRIGGERS, ...EVIDENCE],
  },
  defer: {
    name: "Defer",
    done: "Deferred",
    effect: "It leaves the inbox until a trigger fires.",
    questions: [NOTE, TELL_REPORTER, ...TRIGGERS],
    more: EVIDENCE,
  },
  reject: {
    name: "Reject",
    done: "Rejected",
    effect: "It leaves the inbox. With autonomy.tracker on, its issues are closed as not planned.",
    questions: [NOTE, TELL_REPORTER],
    more: [...TRIGGERS, ...EVIDENCE],
  },
  escalate: {
    name: "Escalate",
    done: "Escalated",
    effect: "It waits until that person, or an owner, decides.",
    questions: [NOTE, { name: "owner", label: "To whom", hint: "an e-mail address", control: "text", required: true }],
    more: EVIDENCE,
  },
  close: {
    name: "Close",
    done: "Closed",
    effect: "Its open task ends, if it has one. With autonomy.tracker on, a duplicate's issues are closed.",
    questions: [NOTE, { name: "as", label: "Outcome", control: OUTCOMES, required: true }],
    more: [],
  },
};

export function isChoice(name: string): name is Choice {
  return Object.hasOwn(CHOICES, name);
}

export type Answers = Partial<Record<Question["name"], string>>;

/** The answers to these questions as an operation takes them. The server checks them, and names any that is wrong. */
export function toOperationInput(questions: Question[], answers: Answers): Record<string, string | string[]> {
  const input: Record<string, string | string[]> = {};
  for (const { name, control } of questions) {
    const text = answers[name]?.trim();
    if (text) input[name] = control === "lines" ? text.split("\n").filter((line) => line.trim()) : text;
  }
  return input;
}
