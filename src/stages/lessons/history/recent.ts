import { type Change, isRecent, RECENT_CHANGES } from "./changes.ts";
import type { RevertClaim } from "./messages.ts";

/** The last changes of the target, among which a revert finds what it undoes. */
export class RecentChanges {
  readonly #entries: Array<{ change: Change; checksum: number }> = [];

  add(change: Change, checksum: number): void {
    if (this.#entries.push({ change, checksum }) > RECENT_CHANGES) this.#entries.shift();
  }

  findInverse(checksum: number, now: Change): Change | undefined {
    if (checksum === 0) return undefined;
    return this.#entries.findLast((entry) => entry.checksum === -checksum && isRecent(entry.change, now))?.change;
  }

  findClaimed({ commit, pull, subject }: RevertClaim, now: Change): Change | undefined {
    const recent = this.#entries.map(({ change }) => change).filter((change) => isRecent(change, now));
    const holding = (matches: (part: Change["merged"][number]) => boolean): Change | undefined =>
      recent.findLast((change) => matches(change) || change.merged.some(matches));
    const title = subject && withoutPull(subject);
    return (
      (commit ? holding(({ id }) => id.startsWith(commit)) : undefined) ??
      (pull ? holding((part) => part.pull === pull) : undefined) ??
      (title ? holding((part) => part.subject === subject || withoutPull(part.title) === title) : undefined)
    );
  }
}

function withoutPull(subject: string): string {
  return subject.replace(/( \(#\d+\))+$/, "");
}
