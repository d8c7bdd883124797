import { posix } from "node:path";
import { defuse } from "../../adapters/markup/defuse.ts";
import { invalid, refused } from "../../core/errors.ts";
import type { Forge, PullText } from "../../core/ports/forge.ts";
import type { LessonProposal } from "../../core/records/lesson.ts";
import { type Actor, authorize } from "../../core/roles.ts";
import { count, fenced, oneLine } from "../../core/text.ts";
import { DAY_MS, earlierBy } from "../../core/time/period.ts";
import { requireOpenDoor } from "../../domain/outward/door.ts";
import { openForge } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import { targetHead } from "../../domain/tasks/patch.ts";
import { saveLessonProposal } from "../../store/lesson-proposals.ts";
import type { Git } from "../../system/git/git.ts";
import { Workbench } from "../../system/git/workbench.ts";
import { stableId } from "../../system/ids.ts";
import { filesAt } from "../../verify/cases/source.ts";
import { type ApplyPlan, type ChosenProposals, planApply } from "./proposals/plan.ts";

const MAX_DESCRIBED = 40;

export interface Offer extends ApplyPlan {
  branch: string;
  /** Null for the `git` forge. */
  url: string | null;
}

/** Refuses unless this person may publish and publishing is allowed. Call it before the forge is contacted. */
export async function authorizeOffer(project: Project, actor: Actor): Promise<void> {
  if (project.config.forge.kind === "git") return;
  authorize(actor, "release");
  await requireOpenDoor(project, project.store.db, "publish");
}

async function refuseLinksAt(git: Git, commit: string, file: string): Promise<void> {
  for (let path = file; path !== "."; path = posix.dirname(path))
    if (/^1[26]0000 /.test(await git.run(["ls-tree", "--full-tree", commit, "--", path])))
      throw invalid("unsafe_path", `${path} is a link, and nothing is written through one.`, "Replace the link.");
}

function planAtCommit(project: Project, actor: Actor, choice: ChosenProposals, commit: string): Promise<ApplyPlan> {
  return planApply(project, actor, choice, filesAt(project.git, commit), async ({ proposal_id, edits }, texts) => {
    for (const { path } of edits) await refuseLinksAt(project.git, commit, path);
    const missing = edits.find(({ path, before }) => before !== null && texts.get(path) === null);
    if (!missing) return;
    throw refused(
      "not_on_target",
      `${proposal_id} edits ${missing.path}, which is not on ${project.config.project.target}.`,
      "Commit that file there first, or apply it without `pull_request`.",
      { field: "pull_request" },
    );
  });
}

function pullRequestText(proposals: readonly LessonProposal[]): PullText {
  const [first] = proposals;
  const subject =
    first && proposals.length === 1 ? `${first.kind} ${first.lesson_id}` : count(proposals.length, "change");
  const parts = proposals.slice(0, MAX_DESCRIBED).map(({ kind, lesson_id, summary, cases, needs_owner, owner }) => {
    const lines = [
      `${kind} ${lesson_id}`,
      summary,
      `Cases affected: ${cases.join(", ") || "none"}`,
      ...(needs_owner.length > 0 ? [`For ${owner} to decide: it ${needs_owner.join("; ")}`] : []),
    ];
    return fenced(lines.map((line) => defuse(oneLine(line, 400))).join("\n"), "text");
  });
  if (proposals.length > MAX_DESCRIBED) parts.push(`And ${count(proposals.length - MAX_DESCRIBED, "other")}.`);
  return { title: defuse(oneLine(`Lessons: ${subject}`, 72)), body: parts.join("\n\n") };
}

/** Commits the plan's edits on `base` without touching the checkout. With no edits, it returns `base`. */
async function commitPlan({ git }: Project, base: string, { steps }: ApplyPlan): Promise<string> {
  const edits = steps.flatMap((step) => step.edits);
  if (edits.length === 0) return base;
  return Workbench.use(git, async (bench) => {
    const env = { GIT_INDEX_FILE: bench.path("index") };
    await bench.git.run(["read-tree", base], { env });
    for (const { path, after } of edits) {
      const blob = after !== null && (await bench.git.run(["hash-object", "-w", "--stdin"], { input: after }));
      const input = `${blob ? `100644 ${blob}` : `0 ${"0".repeat(base.length)}`}\t${path}\0`;
      await bench.git.run(["update-index", "-z", "--index-info"], { env, input });
    }
    const tree = await bench.git.run(["write-tree"], { env });
    const { name, email } = await git.identity();
    const author = email ? { name, email } : undefined;
    const commit = await bench.commit({ tree, parents: [base], message: pullRequestText(steps).title, author });
    await bench.export(commit, git);
    return commit;
  });
}

async function findOrOpenPull(forge: Forge, branch: string, steps: readonly LessonProposal[]): Promise<string> {
  // The search starts a day early, since the forge's clock may be behind ours.
  const since = earlierBy(steps.map(({ proposed_at }) => proposed_at).sort()[0] ?? "", DAY_MS);
  const pull = (await forge.findPull(branch, since)) ?? (await forge.openPull(branch, pullRequestText(steps)));
  if (pull.state === "open") return pull.url;
  throw refused(
    "pull_closed",
    `${pull.url} offered this already, and is ${pull.state}.`,
    "Reopen it there, apply the proposal in the checkout, or run `hearsay lesson dismiss`.",
  );
}

/**
 * Puts proposals on a branch from the target and, with a forge, opens a pull request. The same proposals always give
 * the same branch name, and that branch is never rewritten.
 */
export async function offerProposals(project: Project, actor: Actor, choice: ChosenProposals): Promise<Offer> {
  const { git, store } = project;
  const forge = openForge(project);
  const target = await targetHead(project);
  const plan = await planAtCommit(project, actor, choice, target);
  const planned = new Set(plan.steps.map(({ proposal_id }) => proposal_id));
  const proposals = choice.proposals.filter(({ proposal_id }) => planned.has(proposal_id));
  const branch = `hearsay/${stableId("lessons", [...planned].sort(), 8)}`;

  const head = forge ? await forge.branchHead(branch) : await git.findCommit(`refs/heads/${branch}`);
  // If this clone lacks the branch's head, someone has pushed their own work to it, so it is left alone.
  if (head === undefined || (await git.findCommit(head))) {
    const missing = head ? await planAtCommit(project, actor, { proposals, lenient: false }, head) : plan;
    const commit = await commitPlan(project, head ?? target, missing);
    if (commit !== head && forge) await forge.pushBranch({ branch, commit, expected: head });
    else if (commit !== head) await git.run(["branch", "--force", "--no-track", branch, commit]);
  }
  const url = forge ? await findOrOpenPull(forge, branch, proposals) : null;
  await store.transaction(async (tx) => {
    for (const proposal of proposals) await saveLessonProposal(tx, { ...proposal, offered: url ?? branch });
  });
  return { ...plan, branch, url };
}
