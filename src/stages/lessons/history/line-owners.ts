import type { Hunk, Span } from "../../../core/parse/diff.ts";
import type { FileDiff } from "./file-diff.ts";

type Owned<Owner> = Span & { owner: Owner };

/**
 * Tracks which change wrote each line, as `git blame --first-parent` would, for only the changes that are passed in.
 */
export class LineOwners<Owner> {
  /** In order, and never overlapping. */
  readonly #spans = new Map<string, Array<Owned<Owner>>>();

  /** `lines` must be in ascending order. */
  ownersOf(path: string, lines: readonly number[]): Set<Owner> {
    const owners = new Set<Owner>();
    let at = 0;
    for (const { from, to, owner } of this.#spans.get(path) ?? []) {
      while ((lines[at] ?? Infinity) < from) at++;
      if ((lines[at] ?? Infinity) < to) owners.add(owner);
    }
    return owners;
  }

  /** Moves every line to where a patch leaves it. The lines that the patch adds go to `owner`, or to nobody. */
  apply(files: readonly FileDiff[], owner?: Owner): void {
    // All are taken before any is put back, since one file may get the name that another had.
    const before = files.map(({ oldPath, status }) => (status === "added" ? [] : (this.#spans.get(oldPath) ?? [])));
    for (const { oldPath } of files) this.#spans.delete(oldPath);
    for (const [index, { path, status, isUntracked, hunks }] of files.entries()) {
      if (status === "deleted" || isUntracked) continue;
      const spans = shiftSpans(before[index] ?? [], hunks);
      if (owner !== undefined)
        for (const { added } of hunks) if (added.to > added.from) spans.push({ ...added, owner });
      spans.sort((a, b) => a.from - b.from);
      if (spans.length > 0) this.#spans.set(path, spans);
    }
  }

  keepOnly(matters: (owner: Owner) => boolean): void {
    for (const [path, spans] of this.#spans) {
      const kept = spans.filter(({ owner }) => matters(owner));
      if (kept.length > 0) this.#spans.set(path, kept);
      else this.#spans.delete(path);
    }
  }
}

/** The parts of each span that the hunks do not remove, at their new line numbers. */
function shiftSpans<Owner>(spans: ReadonlyArray<Owned<Owner>>, hunks: readonly Hunk[]): Array<Owned<Owner>> {
  const left: Array<Owned<Owner>> = [];
  let next = 0;
  let shift = 0;
  for (const { from, to, owner } of spans) {
    let line = from;
    while (line < to) {
      const hunk = hunks[next];
      if (hunk && hunk.removed.to <= line) {
        shift = hunk.added.to - hunk.removed.to;
        next++;
      } else if (hunk && hunk.removed.from <= line) {
        line = hunk.removed.to;
      } else {
        const end = Math.min(to, hunk?.removed.from ?? to);
        left.push({ from: line + shift, to: end + shift, owner });
        line = end;
      }
    }
  }
  return left;
}
