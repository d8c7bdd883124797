import { isAdmitted, isCritical } from "../../core/cases/case.ts";
import { Coverage } from "./coverage.ts";
import type { LoadedCase } from "./load.ts";

export interface ChosenCase {
  loaded: LoadedCase;
  because: string;
}

/** The cases of a plan, with what was left out of it. */
export interface Scope {
  choices: ChosenCase[];
  uncovered: string[];
  drafts: string[];
}

export interface Change {
  /** A rename counts with both its paths. */
  paths: readonly string[];
  /** For each of them, the files that import it, nearest first. */
  importers: ReadonlyMap<string, readonly string[]>;
}

export function chooseAllCases(cases: readonly LoadedCase[], because: string): Scope {
  return {
    choices: cases.filter(isAdmitted).map((loaded) => ({ loaded, because })),
    uncovered: [],
    drafts: listDraftIds(cases),
  };
}

/**
 * Chooses the cases that a change needs. Those in `added` came with the change. They run, but do not count as covering
 * its files: otherwise a trivial new case could keep the plan from widening to every P0 and P1 case.
 */
export function chooseCasesForChange(
  cases: readonly LoadedCase[],
  { paths, importers }: Change,
  added: readonly LoadedCase[] = [],
): Scope {
  const admitted = cases.filter(isAdmitted);
  const coverage = new Coverage<LoadedCase>();
  for (const loaded of admitted) for (const pattern of [loaded.file, ...loaded.covers]) coverage.add(loaded, pattern);

  const reasons = new Map<LoadedCase, string>();
  const isCovered = new Map<string, boolean>();
  /** Chooses the cases that cover a path, and says whether there are any. */
  const choose = (path: string, because: () => string): boolean => {
    if (!isCovered.has(path)) {
      const owners = coverage.ownersOf(path);
      const ownFile = "its file has changed; this is the base's version of it";
      for (const owner of owners)
        if (!reasons.has(owner)) reasons.set(owner, owner.file === path ? ownFile : because());
      isCovered.set(path, owners.length > 0);
    }
    return isCovered.get(path) ?? false;
  };
  // Direct matches first, so that a case is explained by its plainest reason.
  const direct = paths.map((path) => choose(path, () => `it covers ${path}`));
  const indirect = paths.map((path) =>
    (importers.get(path) ?? []).filter((user) => choose(user, () => `it covers ${user}, which imports ${path}`)),
  );
  const ownFiles = new Set([...cases, ...added].map(({ file }) => file));
  const uncovered = paths.filter(
    (path, index) => !direct[index] && indirect[index]?.length === 0 && !ownFiles.has(path),
  );

  const widened = uncovered.length > 0 ? admitted.filter((loaded) => isCritical(loaded) && !reasons.has(loaded)) : [];
  for (const loaded of widened) reasons.set(loaded, `it is ${loaded.priority}, and no case covers ${uncovered[0]}`);
  for (const loaded of admitted) if (loaded.required && !reasons.has(loaded)) reasons.set(loaded, "it is required");
  for (const loaded of added.filter(isAdmitted)) reasons.set(loaded, "it comes with this change");
  const choices = [...reasons].map(([loaded, because]) => ({ loaded, because }));
  return { choices, uncovered, drafts: listDraftIds([...cases, ...added]) };
}

function listDraftIds(cases: readonly LoadedCase[]): string[] {
  return cases.filter((loaded) => !isAdmitted(loaded)).map(({ id }) => id);
}
