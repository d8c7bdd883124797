/** The headings of `hearsay --help`, in the order of the loop, each with the first words of its commands. */
const SECTIONS: Record<string, readonly string[]> = {
  "Start:": ["demo", "init", "doctor", "status", "overview"],
  "Gather feedback:": ["collect", "import", "intake", "signal", "eval"],
  "Decide:": ["inbox", "digest", "cluster", "triage", "proposal"],
  "Fix and reply:": ["task", "prove", "outbox"],
  "Verify end to end:": ["verify", "case", "baseline"],
  "Learn:": ["lesson", "incident"],
  "Run the loop:": ["run", "serve", "worker", "mcp", "retry", "pause", "resume"],
};

/** Takes every command that no section names. */
export const LAST_SECTION = "Administer:";

/** The summary of each noun that has verbs under it. */
export const NOUNS: Record<string, string> = {
  signal: "List, correct and erase single reports",
  cluster: "List, merge, split, close and reopen problems",
  proposal: "List, approve and dismiss a model's triage decisions",
  task: "Follow, work on, review and merge accepted problems",
  outbox: "List, edit and approve replies to reporters",
  case: "Find, record, admit and reject the cases that `verify` runs",
  lesson: "Turn mistakes into rules, and repeated ones into standards",
  incident: "Record what went wrong after a change landed",
  token: "Make, list and revoke tokens for the API",
  baseline: "List and approve what a case compares with",
};

/** Results and the docs say "problem" and "report", so those words can be typed too. */
export const ALIASES: Record<string, string[]> = { cluster: ["problem"], signal: ["report"] };

const ORDER = Object.values(SECTIONS).flat();

export function sectionOf(word: string): string {
  return Object.keys(SECTIONS).find((heading) => SECTIONS[heading]?.includes(word)) ?? LAST_SECTION;
}

export function inHelpOrder<Spec extends { name: string }>(specs: readonly Spec[]): Spec[] {
  const place = ({ name }: Spec): number => {
    const index = ORDER.indexOf(name.split(" ")[0] ?? "");
    return index < 0 ? ORDER.length : index;
  };
  return specs.toSorted((one, other) => place(one) - place(other));
}
