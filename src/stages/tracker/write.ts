import { blocked, codeOf } from "../../core/errors.ts";
import type { TrackerIssue } from "../../core/ports/tracker.ts";
import { UNSENT } from "../../core/records/outbox.ts";
import { isOwnClosing, ownLabels, type TrackedIssue } from "../../core/records/tracked-issue.ts";
import { findChangeInGit, releasedFact } from "../../domain/outward/facts.ts";
import { keepComment } from "../../domain/outward/kept-comments.ts";
import type { Leased } from "../../domain/step.ts";
import { liveLeases } from "../../store/leases.ts";
import { updateOutboxItem } from "../../store/outbox.ts";
import { noteOwnStateChange, updateTrackedIssue } from "../../store/tracker-issues.ts";
import { fullName } from "./naming.ts";
import { closingCause } from "./progress.ts";
import type { Update } from "./updates.ts";

/** The key in the status comment's marker. */
const STATUS_KEY = "status";

/**
 * Makes the issue show what it should, and says what happened. Each part looks at the issue as it is now, so that after
 * a crash the whole update can simply be made again.
 */
export async function writeUpdate(context: Leased, update: Update, body: string): Promise<string> {
  const { store } = context;
  const { issue, repository, draft, shown } = update;
  const { record, number } = issue;
  const finish = (obstacle: "gone" | null, receipt: string | null): Promise<void> =>
    store.transaction(async (tx) => {
      await updateTrackedIssue(tx, record, { shown, updates: record.updates + 1, obstacle });
      const outcome = obstacle
        ? ({ status: "cancelled", error: "The issue was deleted or transferred." } as const)
        : ({ status: "sent", sent_at: store.now(), receipt } as const);
      if (draft) await updateOutboxItem(tx, draft.outbox_id, UNSENT, outcome);
    });

  await requireStillReleased(context, update);
  await save(context, record, { shown: null, updated_at: store.now() });
  let found: TrackerIssue | undefined;
  try {
    found = await repository.tracker.readIssue(number);
    if (record.obstacle === "locked") {
      if (found?.isLocked) return "";
      await save(context, record, { obstacle: null });
    }
    if (found) {
      const { url } = await keepComment(context, repository.tracker, { number, key: STATUS_KEY, body });
      const done = [...(await writeLabels(context, update, found)), ...(await writeState(context, update, found))];
      await finish(null, url);
      const says = update.display.sentences.map(({ name, value }) =>
        [name.replaceAll("_", " "), value ?? []].flat().join(" "),
      );
      return `${fullName(issue)} now says: ${[...says, ...done].join("; ")}`;
    }
  } catch (error) {
    if (codeOf(error) === "issue_locked" && found?.isLocked) {
      await save(context, record, { obstacle: "locked", updated_at: store.now() });
      return `${fullName(issue)} is locked, so its update waits`;
    }
    if (codeOf(error) !== "issue_gone") throw error;
  }
  await finish("gone", null);
  return `${fullName(issue)} was deleted or transferred, so nothing is written there`;
}

function save({ store }: Leased, record: TrackedIssue, changes: Partial<TrackedIssue>): Promise<void> {
  return store.transaction((tx) => updateTrackedIssue(tx, record, changes));
}

/** Once a task has ended, nothing else notices that its tag is gone or its fix reverted. */
async function requireStillReleased(context: Leased, { problem, issue }: Update): Promise<void> {
  const change = problem?.fix && (await findChangeInGit(context, releasedFact(problem.fix)));
  if (!change) return;
  const hint = `If the problem is back, run \`hearsay cluster reopen ${problem.cluster.cluster_id} --reason "..."\`.`;
  throw blocked("no_longer_true", `${fullName(issue)} cannot be told of the release: ${change}.`, hint);
}

async function writeLabels(
  context: Leased,
  { issue, repository, display }: Update,
  found: TrackerIssue,
): Promise<string[]> {
  const { record, number } = issue;
  const labels = { ...record.labels };
  const isOn = (name: string): boolean => found.labels.some((other) => other.toLowerCase() === name.toLowerCase());
  for (const [name, was] of Object.entries(labels))
    if ((was === "added" || was === "found") && !isOn(name)) labels[name] = "declined";
  for (const { name } of display.labels) if (isOn(name)) labels[name] ??= "found";
  const unwanted = ownLabels({ labels }).filter((name) => !display.labels.some((label) => label.name === name));
  const missing = display.labels.filter(({ name }) => !isOn(name) && labels[name] !== "declined");
  for (const name of unwanted) labels[name] = "removing";
  for (const { name } of missing) labels[name] = "adding";
  await save(context, record, { labels });

  // Removing comes first, since a name that the project has only spelt anew would otherwise be taken off at once.
  for (const name of unwanted) {
    if (isOn(name)) await repository.tracker.removeLabel(number, name);
    delete labels[name];
  }
  if (missing.length > 0) await repository.tracker.addLabels(number, missing);
  for (const name of ownLabels({ labels })) labels[name] = "added";
  await save(context, record, { labels });
  return missing.map(({ name }) => `labelled "${name}"`);
}

async function writeState(context: Leased, update: Update, found: TrackerIssue): Promise<string[]> {
  const { tracker } = update.repository;
  const { record, number } = update.issue;
  const { state } = update.display;
  const isOpen = found.state === "open";
  const closed_for = state && state !== "open" ? closingCause(update.problem) : record.closed_for;
  if (isOpen && (record.closure === "closed" || (record.closure === "reopening" && state === "duplicate"))) {
    await save(context, record, { closure: "kept_open", closed_for });
  } else if (state === "open" && isOwnClosing(record)) {
    await save(context, record, { closure: "reopening" });
    if (!isOpen) await tracker.reopenIssue(number);
    await recordState(context, update, "open");
    return ["reopened it"];
  } else if (state && state !== "open" && (isOpen || (isOwnClosing(record) && record.closure !== "closed"))) {
    await save(context, record, { closure: "closing", closed_for });
    if (isOpen) await tracker.closeIssue(number, state);
    await recordState(context, update, "closed");
    return ["closed it"];
  } else await save(context, record, { closed_for });
  return [];
}

function recordState({ store }: Leased, { issue, repository }: Update, state: "open" | "closed"): Promise<void> {
  return store.transaction(async (tx) => {
    await updateTrackedIssue(tx, issue.record, { closure: state === "closed" ? state : null });
    // A collection that is under way may have read the issue just before, which would then look like a person's change.
    if ((await liveLeases(tx, repository.sourceKey)).length === 0) await noteOwnStateChange(tx, issue.signal_id, state);
  });
}
