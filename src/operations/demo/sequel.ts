import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "yaml";
import { broken } from "../../core/errors.ts";
import type { Signal } from "../../core/records/signal.ts";
import type { Git } from "../../system/git/git.ts";
import { packageFile } from "../../system/package-files.ts";
import type { Session } from "../session.ts";
import { perform } from "./perform.ts";

/** The stories that the maintainer accepts: the goal, its acceptance case, and the reason. */
const ACCEPTED = {
  search: ["Find words whatever their accents", "Searching for cafe finds café", "People cannot find their own notes"],
  words: ["Make the word count right for lists", "Three words on three lines count as three", "A small, clear fix"],
  export: ["Export notes with a slash in the title", "Any title gives a valid file name", "Dates in titles are common"],
  sorting: ["Sort numbered titles by value", "Week 2 comes before Week 10", "It has been reported for two months"],
} as const;
type Story = keyof typeof ACCEPTED;

function missing(what: string): never {
  throw broken("demo_failed", `The demo did not produce ${what}.`, "Report this as a bug.");
}

/** Joins what grouping left apart of a story, as a triager would, and accepts it. Returns the task's id. */
async function accept(session: Session, story: Story): Promise<string> {
  const signals = (await perform(session, "signal list", {})).filter(({ source_id }) => source_id.startsWith(story));
  const [cluster_id = missing(`a problem about ${story}`), ...others] = new Set(
    signals.flatMap((signal) => signal.cluster_id ?? []),
  );
  if (others.length > 0) await perform(session, "cluster merge", { cluster_id, others, reason: "The same problem" });
  const [goal, acceptance, reason] = ACCEPTED[story];
  const contract = { goal, acceptance: [acceptance] };
  const { task_id } = await perform(session, "triage", { cluster_id, decision: "accept", reason, ...contract });
  return task_id ?? missing(`a task for ${story}`);
}

/** Releases the fix, and approves the one reply whose sending will crash. The others are left waiting. */
async function release(session: Session, git: Git, task_id: string): Promise<void> {
  await perform(session, "task review", { task_id, verdict: "approve" });
  await perform(session, "task merge", { task_id });
  await git.run(["tag", "v1.1.1"]);
  await perform(session, "run", {});
  const replies = await perform(session, "outbox list", { status: "waiting" });
  const { outbox_id } = replies.find(({ to }) => to.source === "reviews") ?? missing("a reply to a review");
  await perform(session, "outbox approve", { outbox_ids: [outbox_id] });
}

async function changeHelp(session: Session, git: Git): Promise<void> {
  await appendFile(join(git.dir, "src/help.js"), 'console.log("  export <title>       save a note as Markdown");\n');
  await git.run(["commit", "--quiet", "--all", "--message=List export in the help"]);
  await perform(session, "verify", { case: ["help-text"] });
}

/** A scripted triager proposes a decision on the report's problem, and is checked as a model would be. */
async function proposeDecision(session: Session, report: Signal): Promise<void> {
  const answer = parse(await readFile(packageFile("examples/demo/sequel-proposal.yaml"), "utf8"));
  const quotes = [{ signal_id: report.signal_id, text: report.verbatim_excerpt }];
  await perform(session.as({ id: "agent:triager", roles: ["triager"] }), "proposal submit", {
    cluster_id: report.cluster_id ?? "",
    answer: { ...answer, quotes },
  });
}

/** Plays the maintainer for twelve weeks of feedback, and stops with something waiting at every stage. */
export async function playSequel(session: Session, maintenance: Session, git: Git): Promise<void> {
  const search = await accept(session, "search");
  const words = await accept(session, "words");
  for (const task_id of [search, words, await accept(session, "export")])
    await perform(session, "task start", { task_id });
  await accept(session, "sorting");
  await perform(session, "run", { concurrency: 3 });

  await release(session, git, search);
  await changeHelp(session, git);
  await perform(session, "task review", { task_id: words, verdict: "approve" });
  await perform(maintenance, "lesson add", {
    id: "fold-accents",
    rule: "Remove accents and case from both sides before comparing text that people typed",
    scope: ["src/search.js"],
    reason: "Search missed café for cafe, because only the case was folded",
    owner: (await session.actor()).id,
    check: "node --test test/search.test.js",
  });
  const reminder = (await perform(session, "signal list", {})).find(({ source_id }) =>
    source_id.startsWith("reminders"),
  );
  await proposeDecision(session, reminder ?? missing("a report about reminders"));
  await perform(session, "run", {});
}
