import { CLOSING_WORDS_GREP, parseClosedIssues } from "../../adapters/forges/closing-words.ts";
import { findRevertOfChange, readMessages } from "../../adapters/forges/git/copies.ts";
import { findLandingCommit } from "../../adapters/forges/git/history.ts";
import { targetRef } from "../../adapters/forges/git/refs.ts";
import { forgeScope } from "../../core/config/forge.ts";
import { FORGE_KINDS } from "../../core/config/sources/index.ts";
import type { Forge } from "../../core/ports/forge.ts";
import { contributionScope } from "../../core/records/contribution.ts";
import { count, shortCommit } from "../../core/text.ts";
import { DAY_MS, earlierBy } from "../../core/time/period.ts";
import { fetchTarget, openForge } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import type { Due, Leased, Step } from "../../domain/step.ts";
import { addClosing, saveClosingSearch, withdrawClosings } from "../../store/links.ts";
import type { Closing, Tables } from "../../store/schema.ts";
import { issuesNamedBy } from "../../store/source-pulls.ts";
import type { Git } from "../../system/git/git.ts";
import { asWaiting, listLinkableChanges, listLinkOffers } from "./link-offers.ts";

export const SEARCH_SUBJECT = "merged-fixes";
const FIRST_LOOK_DAYS = 30;
const ASK_EVERY_MS = 15 * 60 * 1000;
/** The forge's clock is not ours, and its lists can lag. */
const OVERLAP_MS = 60 * 60 * 1000;
/** A merge that brings in more is a branch being synchronised, and not one fix. */
const MOST_COMMITS_OF_A_FIX = 30;

type Search = Tables["closing_searches"];
type Found = Omit<Closing, "noticed_at">;

/** Notices merged changes that close a problem's issues, and offers to link them. */
export const findMergedFixesStep: Step = {
  name: "notice",
  role: "releaser",
  permission: "release",
  async survey(project, subject) {
    const due = subject === undefined || subject === SEARCH_SUBJECT ? await dueSearch(project) : [];
    return [...due, ...(await listLinkOffers(project, subject)).map(asWaiting)];
  },
  run: search,
};

function forgeName({ config: { forge } }: Project): string {
  return forge.kind === "git" ? forge.kind : `${forge.kind}:${forge.repo}`;
}

function lastSearch(project: Project): Promise<Search | undefined> {
  const searches = project.store.db.selectFrom("closing_searches").selectAll();
  return searches.where("forge", "=", forgeName(project)).executeTakeFirst();
}

async function knownTarget({ git, config }: Project): Promise<string> {
  return (await git.findCommit(targetRef(config))) ?? "";
}

async function dueSearch(project: Project): Promise<Due[]> {
  const { store, git, config } = project;
  const issues = store.db.selectFrom("signals").select("source").where("source", "in", FORGE_KINDS);
  if (!(await issues.limit(1).executeTakeFirst())) return [];
  const [last, target] = [await lastSearch(project), await knownTarget(project)];
  if (config.forge.kind !== "git") {
    const isFresh = last?.target === target && Date.parse(store.now()) - Date.parse(last.searched_at) < ASK_EVERY_MS;
    return isFresh ? [] : [{ subject: SEARCH_SUBJECT, action: "look for merged pull requests that close issues" }];
  }
  if (!target || last?.target === target) return [];
  // A revert may withdraw an offer.
  const reverts = (await listLinkOffers(project)).length > 0 ? ["--grep=This reverts commit"] : [];
  const newest = await git.ask(["rev-list", "-1", ...reverts, ...unreadClosings(target, last), "--"]);
  return newest ? [{ subject: SEARCH_SUBJECT, action: `read the commits up to ${shortCommit(newest)} for fixes` }] : [];
}

/** Selects, for `git rev-list`, the commits not yet read that may close an issue. */
function unreadClosings(target: string, last: Search | undefined): string[] {
  const matching = ["--extended-regexp", "--regexp-ignore-case", `--grep=${CLOSING_WORDS_GREP}`];
  const unread = last ? `^${last.target}` : `--since=${FIRST_LOOK_DAYS}.days.ago`;
  // After a forced push, the commit that was read last may be gone.
  return [...matching, "--ignore-missing", target, unread];
}

async function search(context: Leased): Promise<string> {
  const { store } = context;
  await fetchTarget(context);
  const [last, target, now] = [await lastSearch(context), await knownTarget(context), store.now()];
  const forge = openForge(context);
  const since = last ? earlierBy(last.searched_at, OVERLAP_MS) : earlierBy(now, FIRST_LOOK_DAYS * DAY_MS);
  const found = forge ? await inPulls(context, forge, since) : await inCommits(context, target, last);
  const spellings = await trackedRepositories(context);
  await store.transaction(async (tx) => {
    for (const closing of found.flatMap((each) => withStoredSpelling(each, spellings)))
      await addClosing(tx, { ...closing, noticed_at: now });
  });
  await withdrawReverted(context, target);
  await store.transaction((tx) => saveClosingSearch(tx, { forge: forgeName(context), target, searched_at: now }));
  return `${count((await listLinkOffers(context)).length, "merged fix", "merged fixes")} can be linked`;
}

async function trackedRepositories({ store }: Project): Promise<string[]> {
  const trackers = store.db.selectFrom("signals").select("source_scope").distinct().where("source", "in", FORGE_KINDS);
  return (await trackers.execute()).map(({ source_scope }) => source_scope);
}

/** Gives a closing the case in which its repository is stored, since the look-up of its issues is case-sensitive. */
function withStoredSpelling(closing: Found, spellings: string[]): Found[] {
  const known = spellings.filter((scope) => scope.toLowerCase() === closing.scope);
  return known.length > 0 ? known.map((scope) => ({ ...closing, scope })) : [closing];
}

async function inPulls({ config, store }: Project, forge: Forge, since: string): Promise<Found[]> {
  const [scope, followed] = [forgeScope(forge).source_scope, contributionScope(config)];
  const found: Found[] = [];
  for (const { number, before, landed, closes } of await forge.mergedPulls(since)) {
    const named = followed ? await issuesNamedBy(store.db, followed, number) : [];
    for (const issue of new Set([...closes.map(String), ...named]))
      found.push({ base: before, landed, pull: number, scope, issue });
  }
  return found;
}

async function inCommits(project: Project, target: string, last: Search | undefined): Promise<Found[]> {
  const ownScope = await findOwnRepository(project);
  const found: Found[] = [];
  for (const { commit, message } of await readMessages(project.git, unreadClosings(target, last))) {
    // A revert quotes the subject of the fix that it undoes.
    if (message.includes("This reverts commit")) continue;
    const landed = await findEnclosingMerge(project.git, commit, target);
    found.push(...parseClosedIssues(message, ownScope).map((issue) => ({ ...issue, base: null, landed, pull: null })));
  }
  return found.filter(({ scope }) => scope !== "");
}

/** The merge that brought `commit` in, since the fix's test may be in a commit beside it. */
async function findEnclosingMerge(git: Git, commit: string, target: string): Promise<string> {
  const landing = (await findLandingCommit(git, commit, target)) ?? commit;
  if (landing === commit) return commit;
  const commits = Number(await git.run(["rev-list", "--count", `${landing}^..${landing}`]));
  return commits <= MOST_COMMITS_OF_A_FIX ? landing : commit;
}

/** Whose issue a bare `#12` is: the tracker that a remote names, or else the only one. Empty if that is unclear. */
async function findOwnRepository(project: Project): Promise<string> {
  const scopes = [...new Set((await trackedRepositories(project)).map((scope) => scope.toLowerCase()))];
  for (const remote of ["upstream", "origin"]) {
    const address = (await project.git.ask(["remote", "get-url", remote])) ?? "";
    const name = address
      .toLowerCase()
      .replace(/(\.git)?\/?$/, "")
      .split(/[/:]/)
      .slice(-2)
      .join("/");
    if (scopes.includes(name)) return name;
  }
  return scopes.length === 1 ? (scopes[0] ?? "") : "";
}

async function withdrawReverted(context: Leased, target: string): Promise<void> {
  for (const { base, landed } of await listLinkableChanges(context)) {
    if (!(await findRevertOfChange(context.git, { base: base ?? `${landed}^`, head: landed, files: [] }, target)))
      continue;
    await context.store.transaction((tx) => withdrawClosings(tx, landed));
  }
}
