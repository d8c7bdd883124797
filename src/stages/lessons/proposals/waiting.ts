import { isDeepStrictEqual as isSame } from "node:util";
import { targetRef } from "../../../adapters/forges/git/refs.ts";
import { invalid, notFound } from "../../../core/errors.ts";
import type { FileEdit, LessonChange } from "../../../core/records/lesson.ts";
import { type Actor, authorize } from "../../../core/roles.ts";
import { listOf } from "../../../core/text.ts";
import type { Project } from "../../../domain/project.ts";
import { listLessonProposals, type StoredLessonProposal, saveLessonProposal } from "../../../store/lesson-proposals.ts";
import type { Db } from "../../../store/schema.ts";
import { isChangedByOthers } from "../../../system/checkout/drift.ts";
import { stableId } from "../../../system/ids.ts";
import { filesAt, filesOnDisk } from "../../../verify/cases/source.ts";
import { editDescriber } from "./describe.ts";
import { editedPaths, isEditable, readTexts, type Texts, tryParseLesson } from "./files.ts";
import { replay, without } from "./replay.ts";

const MIN_PREFIX_LENGTH = 5;

export function listWaitingProposals(db: Db): Promise<StoredLessonProposal[]> {
  return listLessonProposals(db, { status: "waiting" });
}

export function refuseOutsideEdits(project: Project, changes: readonly LessonChange[]): void {
  const outside = editedPaths(changes).find((path) => !isEditable(project, path));
  if (outside === undefined) return;
  throw invalid(
    "unsafe_path",
    `A lesson's proposal may edit only hearsay/ and the config, not ${JSON.stringify(outside)}.`,
    "Make that change by hand.",
  );
}

function addsEvidence({ kind }: LessonChange): boolean {
  return kind === "add" || kind === "sighting";
}

/** The id depends on what the proposal asks and not on the rest of the file, so a dismissal outlasts other edits. */
function proposalId(change: LessonChange): string {
  const asked = change.edits.flatMap(({ path, before, after }) => {
    const [old, lesson] = [tryParseLesson(path, before), tryParseLesson(path, after)];
    if (!lesson) return [];
    const { lesson_id, rule, scope, status, verification } = lesson;
    const evidence = addsEvidence(change) ? without(lesson.evidence, old?.evidence ?? []) : [];
    const dates = change.kind === "sighting" && evidence.length === 0 ? lesson.seen_on : [];
    return JSON.stringify([lesson_id, rule, scope, status, verification, evidence, dates]);
  });
  const parts = asked.length > 0 ? asked : [JSON.stringify(change.edits)];
  return stableId("lp", [change.kind, change.lesson_id, ...parts], 8);
}

/** A newer proposal replaces an older of its kind, unless that would lose a sighting. */
function replaces(project: Project, newer: StoredLessonProposal, older: StoredLessonProposal): boolean {
  if (newer.proposal_id === older.proposal_id || newer.kind !== older.kind || newer.lesson_id !== older.lesson_id)
    return false;
  if (!addsEvidence(older)) return older.kind !== "merge" || isSame(editedPaths([older]), editedPaths([newer]));
  return replay(project, older.edits, new Map(newer.edits.map(({ path, after }) => [path, after])))?.length === 0;
}

/** Stores the changes as proposals, and updates every waiting diff. Returns those of `changes` that still wait. */
export async function proposeChanges(
  project: Project,
  actor: Actor,
  changes: LessonChange[],
): Promise<StoredLessonProposal[]> {
  authorize(actor, "propose_lessons");
  refuseOutsideEdits(project, changes);
  const { store } = project;
  const describe = editDescriber(project);
  const ids = new Set<string>();
  for (const change of changes) {
    const edits = change.edits.filter(({ before, after }) => before !== after);
    const proposal_id = proposalId(change);
    const [known] = await listLessonProposals(store.db, { proposal_id });
    if (edits.length === 0 || known?.status === "dismissed") continue;
    ids.add(proposal_id);
    const state = { status: "waiting", settled_by: null, note: null, offered: null } as const;
    const earlier = known?.status === "waiting" ? known : { proposed_by: actor.id, proposed_at: store.now(), ...state };
    const proposal = { ...earlier, ...change, ...(await describe(edits)), proposal_id };
    const replaced = (await listWaitingProposals(store.db)).filter((older) => replaces(project, proposal, older));
    await store.transaction(async (tx) => {
      await saveLessonProposal(tx, proposal, known?.status);
      for (const older of replaced)
        await saveLessonProposal(tx, { ...older, status: "superseded", note: `${proposal_id} replaces it` });
    });
  }
  await syncProposals(project, { redraw: true });
  return (await listWaitingProposals(store.db)).filter(({ proposal_id }) => ids.has(proposal_id));
}

export interface ProposalComparison {
  proposal: StoredLessonProposal;
  /** Its change is on the target, or in the checkout without another branch's help. */
  hasArrived: boolean;
  /** Its edits, redone on the checkout's current files. Undefined when those conflict with it. */
  edits: FileEdit[] | undefined;
  /** The files that are not as its diff expects. */
  changed: string[];
}

export function changedFiles(edits: readonly FileEdit[], texts: Texts): string[] {
  return edits
    .filter(({ path, before, after }) => ![before, after].includes(texts.get(path) ?? null))
    .map(({ path }) => path);
}

/** Compares each waiting proposal with the checkout and the target. It writes nothing. */
export async function compareWaitingProposals(project: Project): Promise<ProposalComparison[]> {
  const waiting = await listWaitingProposals(project.store.db);
  if (waiting.length === 0) return [];
  const paths = editedPaths(waiting);
  const disk = await readTexts(filesOnDisk(project.root), paths);
  const target = await project.git.findCommit(targetRef(project.config));
  const landed = target === undefined ? undefined : await readTexts(filesAt(project.git, target), paths);
  return waiting.map((proposal) => {
    const edits = replay(project, proposal.edits, disk);
    const isFromOtherCommits = proposal.edits.some(({ path }) => isChangedByOthers(project, path));
    const hasArrived =
      (edits?.length === 0 && !isFromOtherCommits) ||
      (landed !== undefined && replay(project, proposal.edits, landed)?.length === 0);
    return { proposal, hasArrived, edits, changed: changedFiles(proposal.edits, disk) };
  });
}

/**
 * Marks a proposal as applied when the files already have its change. With `redraw`, one whose files have changed gets
 * a new diff, or is superseded if they conflict with it.
 */
export async function syncProposals(project: Project, { redraw = false } = {}): Promise<void> {
  const { store } = project;
  const describe = editDescriber(project);
  for (const { proposal, hasArrived, edits, changed } of await compareWaitingProposals(project)) {
    const update = (changes: Partial<StoredLessonProposal>): Promise<void> =>
      store.transaction((tx) => saveLessonProposal(tx, { ...proposal, ...changes }));
    if (hasArrived) await update({ status: "applied", note: "its change arrived by other means" });
    // How another branch has the files says nothing about the proposal.
    else if (redraw && changed.length > 0 && !changed.some((path) => isChangedByOthers(project, path))) {
      const note = `${changed.join(", ")} changed in a way that disagrees with it`;
      await update(edits ? await describe(edits) : { status: "superseded", note });
    }
  }
}

function matchId(proposals: StoredLessonProposal[], id: string): StoredLessonProposal[] {
  const ofLesson = proposals.filter(({ lesson_id }) => lesson_id === id);
  const waiting = ofLesson.filter(({ status }) => status === "waiting");
  if (ofLesson.length > 0) return waiting.length > 0 ? waiting : ofLesson.slice(-1);
  const found = proposals.filter(({ proposal_id }) => id.length >= MIN_PREFIX_LENGTH && proposal_id.startsWith(id));
  if (found.length === 1) return found;
  if (found.length === 0)
    throw notFound(
      "not_found",
      `There is no proposal ${id}, nor one for a lesson of that name.`,
      "`hearsay lesson proposals` shows the ids.",
    );
  const ids = found.map(({ proposal_id }) => proposal_id);
  throw invalid("ambiguous_id", `${id} could be ${listOf(ids, "or")}.`, "Type more of the id.");
}

/** Oldest first. A lesson's id stands for its waiting proposals, or else its latest. */
export async function resolveProposals(db: Db, ids: readonly string[]): Promise<StoredLessonProposal[]> {
  const proposals = await listLessonProposals(db);
  const chosen = new Set(ids.flatMap((id) => matchId(proposals, id)));
  return proposals.filter((proposal) => chosen.has(proposal));
}
