import { isDeepStrictEqual as isSame } from "node:util";
import { z } from "zod";
import type { YamlMap } from "../yaml.ts";

/** One value in three versions of a file. Undefined where a version lacks it. */
interface Versions<Value> {
  /** As the checked-out commit has it. */
  base: Value;
  /** As it is on disk. */
  edited: Value;
  target: Value;
}

const isMap: (value: unknown) => value is YamlMap = z.core.util.isPlainObject;

/**
 * Makes on `target` the changes that lead from `base` to `edited`, key by key and item by item. Whatever `edited` only
 * repeats from `base` stays out, since a stranger may have written it.
 */
export function replayEdits(versions: Versions<YamlMap>): YamlMap {
  const keys = new Set([...Object.keys(versions.target), ...Object.keys(versions.edited)]);
  const entries = [...keys].map((key) => {
    const [base, edited, target] = [versions.base, versions.edited, versions.target].map((map) => own(map, key));
    return [key, replayValue({ base, edited, target })] as const;
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function replayValue({ base, edited, target }: Versions<unknown>): unknown {
  if (isSame(base, edited)) return target;
  if (isSame(base, target)) return edited;
  const isDeleted = edited === undefined;
  if (isMap(edited) || (isDeleted && isMap(target)))
    return replayEdits({ base: asMap(base), edited: asMap(edited), target: asMap(target) });
  if (Array.isArray(edited) || (isDeleted && Array.isArray(target)))
    return replayItems({ base: asList(base), edited: asList(edited), target: asList(target) });
  // Deleting the branch's own value undoes the branch, and says nothing about the target's.
  return edited ?? target;
}

function replayItems({ base, edited, target }: Versions<unknown[]>): unknown[] {
  const removed = without(base, edited);
  // An entry of the branch's with one field changed looks like a new entry, and would bring its other fields along.
  const mayBeRewritten = without(removed, target).some(isMap);
  const added = without(edited, base).filter((item) => !(mayBeRewritten && isMap(item)));
  return [...without(target, removed), ...without(added, target)];
}

/** The dotted paths of the keys whose values differ, such as `autonomy.merge`. */
export function listDifferences(one: YamlMap, other: YamlMap): string[] {
  return [...new Set([...Object.keys(one), ...Object.keys(other)])].flatMap((key) => {
    const [mine, theirs] = [own(one, key), own(other, key)];
    if (isSame(mine, theirs)) return [];
    if (!isMap(mine ?? {}) || !isMap(theirs ?? {})) return [key];
    return listDifferences(asMap(mine), asMap(theirs)).map((inner) => `${key}.${inner}`);
  });
}

function own(map: YamlMap, key: string): unknown {
  return Object.hasOwn(map, key) ? map[key] : undefined;
}

function asMap(value: unknown): YamlMap {
  return isMap(value) ? value : {};
}

function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function without(items: unknown[], others: unknown[]): unknown[] {
  return items.filter((item) => !others.some((other) => isSame(item, other)));
}
