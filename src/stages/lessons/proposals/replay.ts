import { isDeepStrictEqual as isSame } from "node:util";
import { type FileEdit, Lesson, STANDARDS_FILE } from "../../../core/records/lesson.ts";
import { formatLesson } from "../../../domain/lessons/write.ts";
import type { Settings } from "../../../system/settings.ts";
import { parseYamlMap, type YamlMap } from "../../../system/yaml.ts";
import { configPath, type Texts, tryParseLesson } from "./files.ts";
import { parseStandards, textOutsideStandards, withStandard } from "./standards.ts";
import { readRequiredChecks, withRequiredChecks } from "./yaml-edit.ts";

/** A file's new text, or undefined when two changes disagree. */
type Replayed = string | null | undefined;

/** Two changes may both add to these lists. They conflict if they give any other field different values. */
const LISTS = ["evidence", "seen_on", "patterns"] as const;
const SINGLE_FIELDS = Lesson.keyof().exclude([...LISTS, "last_seen"]).options;

export function without<Item>(items: readonly Item[], others: readonly Item[]): Item[] {
  return items.filter((item) => !others.some((other) => isSame(item, other)));
}

/** `lesson` with the evidence, dates and patterns of `other` too. */
export function mergeHistory(lesson: Lesson, other: Lesson): Lesson {
  const join = <Item>(own: Item[], more: Item[]): Item[] => [...own, ...without(more, own)];
  const seen_on = join(lesson.seen_on, other.seen_on).sort();
  const dates = [...seen_on, lesson.last_seen ?? [], other.last_seen ?? []].flat().sort();
  const evidence = join(lesson.evidence, other.evidence);
  const patterns = join(lesson.patterns, other.patterns);
  return { ...lesson, seen_on, evidence, patterns, last_seen: dates.at(-1) ?? null };
}

function withoutHistory(lesson: Lesson, other: Lesson): Lesson {
  return { ...lesson, ...Object.fromEntries(LISTS.map((key) => [key, without<unknown>(lesson[key], other[key])])) };
}

function differInRule(a: Lesson, b: Lesson): boolean {
  return (["rule", "scope", "verification"] as const).some((field) => !isSame(a[field], b[field]));
}

function replayLesson({ path, before }: FileEdit, after: Lesson, text: string | null): Replayed {
  const current = tryParseLesson(path, text);
  const fresh: Lesson = { ...after, status: "candidate", evidence: [], seen_on: [], patterns: [] };
  const base = before === null ? fresh : tryParseLesson(path, before);
  if (!base || !current || text === null) return undefined;
  const sharesEvidence = without(after.evidence, current.evidence).length < after.evidence.length;
  // Another lesson has taken the id.
  if (before === null && current.rule !== after.rule && !sharesEvidence) return undefined;
  const removed = withoutHistory(base, after);
  const merged = mergeHistory(withoutHistory(current, removed), withoutHistory(after, base));
  for (const field of SINGLE_FIELDS) {
    if (isSame(base[field], after[field]) || isSame(current[field], after[field])) continue;
    if (!isSame(base[field], current[field])) return undefined;
    Object.assign(merged, { [field]: after[field] });
  }
  if (isSame(merged, mergeHistory(current, current))) return text;
  // The standards and the required checks would get a rule that the lesson no longer has.
  if (base.status !== after.status && differInRule(merged, after)) return undefined;
  if (base.status !== current.status && differInRule(merged, current)) return undefined;
  return formatLesson(merged, text);
}

function replayStandards({ before, after }: FileEdit, current: string | null): Replayed {
  if (textOutsideStandards(before) !== textOutsideStandards(after)) return undefined;
  const [old, wanted, present] = [parseStandards(before), parseStandards(after), parseStandards(current)];
  let text = current;
  for (const id of new Set([...old.keys(), ...wanted.keys()])) {
    if (old.get(id) === wanted.get(id) || present.get(id) === wanted.get(id)) continue;
    if (present.get(id) !== old.get(id)) return undefined;
    text = withStandard(text, id, wanted.get(id));
  }
  return text;
}

/** Whether two configs differ in `checks.required` at most. */
export function differOnlyInRequired(before: string | null, after: string | null): boolean {
  const rest = (data: YamlMap | undefined): unknown =>
    data && { ...data, checks: { ...(data.checks as YamlMap | undefined), required: [] } };
  const old = rest(parseYamlMap(before));
  return old !== undefined && after !== null && isSame(old, rest(parseYamlMap(after)));
}

function replayConfig({ before, after }: FileEdit, current: string | null): Replayed {
  if (!differOnlyInRequired(before, after) || !parseYamlMap(current)) return undefined;
  const [old, wanted] = [readRequiredChecks(before), readRequiredChecks(after)];
  return withRequiredChecks(current, without(wanted, old), without(old, wanted));
}

function replayEdit(settings: Settings, edit: FileEdit, current: string | null): Replayed {
  if (current === edit.before || current === edit.after) return edit.after;
  if (edit.path === STANDARDS_FILE) return replayStandards(edit, current);
  if (edit.path === configPath(settings)) return replayConfig(edit, current);
  const lesson = tryParseLesson(edit.path, edit.after);
  return lesson && replayLesson(edit, lesson, current);
}

/**
 * Makes the same change to the files as they are in `texts`, field by field and not line by line. Returns no edits when
 * they have it all already, and undefined when they have changed in a way that conflicts with it.
 */
export function replay(settings: Settings, edits: readonly FileEdit[], texts: Texts): FileEdit[] | undefined {
  const replayed: FileEdit[] = [];
  for (const edit of edits) {
    const before = texts.get(edit.path) ?? null;
    const after = replayEdit(settings, edit, before);
    if (after === undefined) return undefined;
    if (after !== before) replayed.push({ path: edit.path, before, after });
  }
  return replayed;
}
