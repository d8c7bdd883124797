import { isDeepStrictEqual as isSame } from "node:util";
import { CASES_FOLDER } from "../../../core/cases/case.ts";
import { type FileEdit, type Lesson, STANDARDS_FILE } from "../../../core/records/lesson.ts";
import { listOf } from "../../../core/text.ts";
import { isExclusion, withoutExclusions } from "../../../domain/lessons/scope.ts";
import type { Settings } from "../../../system/settings.ts";
import { parseYamlMap } from "../../../system/yaml.ts";
import { configPath, tryParseLesson } from "./files.ts";
import { differOnlyInRequired, without } from "./replay.ts";
import { formatStandard, parseStandards, textOutsideStandards } from "./standards.ts";
import { readRequiredChecks } from "./yaml-edit.ts";

const PERMISSION_KEYS = ["owners", "staff", "autonomy", "agents", "triage", "budget", "sandbox", "sandbox_paths"];

/** Why a diff needs an owner. `lesson` is the one that it concerns, as it was before the diff. */
interface Concern {
  why: string;
  lesson?: Lesson | undefined;
}

/** The lessons that a diff edits. */
interface EditedLessons {
  before: Lesson[];
  /** Those whose status is `standard` after the diff. */
  standards: Lesson[];
}

export interface OwnerReview {
  /** Empty when the diff only records or tightens. */
  needs_owner: string[];
  /** Set when every reason concerns lessons of one owner, who may then decide in place of a project owner. */
  lessonOwner: string | undefined;
}

/** Who to ask when no lesson's own owner may decide, such as "ann or bob". */
export function formatOwners({ config }: Settings): string {
  return listOf(config.owners, "or") || "an owner";
}

function isNarrower(before: string[], after: string[]): boolean {
  if (without(after, before).some(isExclusion)) return true;
  const [old, wanted] = [withoutExclusions(before), withoutExclusions(after)];
  return wanted.length > 0 && (old.length === 0 || without(old, wanted).length > 0);
}

function lessonConcerns({ path }: FileEdit, before: Lesson | undefined, after: Lesson | undefined): string[] {
  if (!before) return after?.status === "retired" ? [`adds ${path} as retired`] : [];
  const id = before.lesson_id;
  if (!after) return [`removes the lesson ${id}`];
  const isPromoted = before.status === "candidate" && after.status === "standard";
  // Evidence may gain links, such as its fix.
  const isKept = (old: object): boolean => after.evidence.some((each) => isSame({ ...each, ...old }, each));
  const hasLost = [
    ...(before.evidence.every(isKept) ? [] : ["evidence"]),
    ...(["seen_on", "patterns"] as const).filter((field) => without(before[field], after[field]).length > 0),
  ];
  return [
    before.status !== after.status &&
      !isPromoted &&
      (after.status === "retired" ? `retires ${id}` : `turns ${id} from ${before.status} to ${after.status}`),
    isNarrower(before.scope, after.scope) && `narrows the scope of ${id}`,
    before.verification !== null &&
      before.verification !== after.verification &&
      `${after.verification ? "changes" : "removes"} the check of ${id}`,
    before.rule !== after.rule && `rewrites the rule of ${id}`,
    id !== after.lesson_id && `renames ${id}`,
    before.owner !== after.owner && `widens a permission: gives ${id} to ${after.owner || "nobody"}`,
    hasLost.length > 0 && `drops ${listOf(hasLost)} from ${id}`,
  ].filter((why) => why !== false);
}

function standardsConcerns({ path, before, after }: FileEdit, edited: EditedLessons): Concern[] {
  const [old, wanted] = [parseStandards(before), parseStandards(after)];
  const countMarkers = (text: string | null): number => text?.match(/^<!-- lesson: /gm)?.length ?? 0;
  const hasBrokenMarkers = countMarkers(before) !== old.size || countMarkers(after) !== wanted.size;
  const concerns: Concern[] = [];
  if (hasBrokenMarkers || textOutsideStandards(before) !== textOutsideStandards(after))
    concerns.push({ why: `changes policy: the text of ${path}` });
  for (const id of new Set([...old.keys(), ...wanted.keys()])) {
    if (old.get(id) === wanted.get(id)) continue;
    const lesson = edited.before.find(({ lesson_id }) => lesson_id === id);
    const isOwnText = edited.standards.some((standard) => formatStandard(standard) === wanted.get(id));
    if (!wanted.has(id)) concerns.push({ why: `drops the standard ${id}`, lesson });
    else if (!isOwnText) concerns.push({ why: `changes policy: the standard ${id} is not its lesson's rule` });
    else if (old.has(id)) concerns.push({ why: `rewrites the standard ${id}`, lesson });
  }
  return concerns;
}

function configConcerns({ path, before, after }: FileEdit, edited: EditedLessons): Concern[] {
  const [old, wanted] = [readRequiredChecks(before), readRequiredChecks(after)];
  // A dropped check always goes to a project owner, since anyone can write a lesson that names an existing check.
  const concerns = without(old, wanted).map((command) => ({ why: `drops the required check \`${command}\`` }));
  for (const command of without(wanted, old))
    if (!edited.standards.some(({ verification }) => verification === command))
      concerns.push({ why: `changes policy: requires \`${command}\`, which is no promoted lesson's check` });
  if (differOnlyInRequired(before, after)) return concerns;
  const widened = PERMISSION_KEYS.filter((key) => !isSame(parseYamlMap(before)?.[key], parseYamlMap(after)?.[key]));
  const why = widened.length > 0 ? `may widen a permission: ${listOf(widened)} in ${path}` : `changes policy: ${path}`;
  return [...concerns, { why }];
}

function caseConcerns({ path, before, after }: FileEdit): Concern[] {
  const [old, wanted] = [parseYamlMap(before), parseYamlMap(after)];
  if (after === null) return [{ why: `removes the case ${path}` }];
  if (before === null || !old || !wanted) return [{ why: `changes policy: ${path}` }];
  const rest = { priority: null, required: null };
  if (!isSame({ ...old, ...rest }, { ...wanted, ...rest })) return [{ why: `may loosen a check: rewrites ${path}` }];
  const [was, is] = [String(old.priority).toUpperCase(), String(wanted.priority).toUpperCase()];
  if (!/^P[0-3]$/.test(is) || is > was) return [{ why: `demotes the case ${old.id} from ${was} to ${is}` }];
  if (!old.required || wanted.required === true) return [];
  return [{ why: `stops the case ${old.id} from always running` }];
}

function fileConcerns(settings: Settings, edit: FileEdit, edited: EditedLessons): Concern[] {
  const { path, before, after } = edit;
  if (path === STANDARDS_FILE) return standardsConcerns(edit, edited);
  if (path === configPath(settings)) return configConcerns(edit, edited);
  if (path.startsWith(`${CASES_FOLDER}/`)) return caseConcerns(edit);
  const [old, wanted] = [tryParseLesson(path, before), tryParseLesson(path, after)];
  if ((before !== null && !old) || (after !== null && !wanted)) return [{ why: `changes policy: ${path}` }];
  return lessonConcerns(edit, old, wanted).map((why) => ({ why, lesson: old }));
}

/**
 * Finds what in the edits loosens a check or changes policy, and so needs an owner. It reads the edits alone, never the
 * proposal's summary, and an edit that it does not understand counts as a change of policy.
 */
export function findOwnerConcerns(settings: Settings, edits: readonly FileEdit[]): OwnerReview {
  const lessonsIn = (side: "before" | "after"): Lesson[] =>
    edits.flatMap((edit) => tryParseLesson(edit.path, edit[side]) ?? []);
  const standards = lessonsIn("after").filter(({ status }) => status === "standard");
  const edited = { before: lessonsIn("before"), standards };
  const concerns = edits.flatMap((edit) => (edit.before === edit.after ? [] : fileConcerns(settings, edit, edited)));
  const owners = new Set(concerns.map(({ lesson }) => lesson?.owner || undefined));
  return { needs_owner: concerns.map(({ why }) => why), lessonOwner: owners.size === 1 ? [...owners][0] : undefined };
}
