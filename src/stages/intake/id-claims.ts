import { isMisreading } from "../../adapters/files/index.ts";
import { UNKNOWN } from "../../core/records/common.ts";
import { ERASED } from "../../core/records/signal.ts";
import { oneLine } from "../../core/text.ts";
import { createKeywordReader } from "../../domain/reports/keywords.ts";
import { rowsWhere } from "../../store/rows.ts";
import type { Db, SignalRow } from "../../store/schema.ts";
import { readForgettings } from "../../store/signals/erase.ts";
import { Forgotten } from "./forgetting/forgotten.ts";
import { identityKey, type PreparedItem } from "./prepare.ts";
import { type Difference, findDifference, type Version, versionOfItem, versionOfSignal } from "./same-report.ts";
import { contentHash } from "./signal-rows.ts";
import { findStored } from "./store-items.ts";

export interface ImportRow {
  /** The file, the sheet if there is one, and the line. */
  where: string;
  /** Which of the import's files it is in. */
  file: number;
  /** Its place among all the import's rows. */
  position: number;
  item: PreparedItem;
}

/** The rows of an import that are versions of one report. */
interface Claim {
  rows: Array<Pick<ImportRow, "where" | "file" | "position">>;
  latest: Version;
  /** How well it matches the signal that is stored under its id: 2 for the same text, 1 for another version, else 0. */
  fit: number;
  /** The stored signal is another person's. */
  isOtherAuthor: boolean;
}

/** All the claims to one id. `stored` is the signal that has the id already. */
interface Contest {
  claims: Claim[];
  stored: Pick<SignalRow, "signal_id" | "content_hash"> | undefined;
}

interface Rereading {
  /** The user says that every row with a stored id is a version of that report. */
  overwrite?: boolean | undefined;
  /** The encoding that the user named, perhaps to mend an earlier import. */
  encoding?: string | undefined;
}

/** With more reports than this under one id, such as a column of zeros, a row is compared with only the first ones. */
const CLAIMS_COMPARED = 20;

/**
 * Decides which report gets an id that several have, so that none overwrites another. A stored signal keeps its id,
 * and otherwise the first row has it. Every batch goes through `add`, and then `settle` is called, before any is stored.
 */
export class IdClaims {
  readonly #read = createKeywordReader();
  readonly #repeated: ReadonlySet<string>;
  readonly #rereading: Rereading;
  #forgotten: Forgotten | undefined;
  readonly #contests = new Map<string, Contest>();
  /** The identities that no signal had when they were added, and that this import has not stored yet. */
  readonly #free = new Set<string>();
  /** By position: why the row cannot have its id. */
  readonly #refused = new Map<number, string>();
  /** By table and identity: the place of the refused row that the table's comments name as their thread. */
  readonly #refusedOpeners = new Map<string, string>();

  /** `repeated` has the `identityKey` of each id that is on more than one row. */
  constructor(repeated: ReadonlySet<string>, rereading: Rereading) {
    this.#rereading = rereading;
    this.#repeated = repeated;
  }

  async add(db: Db, rows: readonly ImportRow[]): Promise<void> {
    const known = await findStored(
      db,
      rows.map(({ item }) => item),
    );
    for (const { item, ...place } of rows) {
      const identity = identityKey(item);
      const stored = known.get(identity);
      if (!stored) this.#free.add(identity);
      const difference = stored && (await this.#compareWithStored(db, stored, item));
      if (!difference && !this.#repeated.has(identity)) continue;
      const contest = this.#contests.get(identity) ?? {
        claims: [],
        stored: stored && { signal_id: stored.signal_id, content_hash: stored.content_hash },
      };
      this.#contests.set(identity, contest);
      const isStoredText = stored?.title === item.title && stored.verbatim_excerpt === item.body;
      const fit = difference ? 0 : isStoredText ? 2 : 1;
      this.#addClaim(contest, {
        rows: [place],
        latest: versionOfItem(item),
        fit,
        isOtherAuthor: difference === "author",
      });
    }
  }

  settle(): void {
    for (const [identity, { claims, stored }] of this.#contests) {
      const best = claims.reduce((one, other) => (other.fit > one.fit ? other : one));
      const winner = best.fit > 0 ? best : undefined;
      const ownTables = new Set(winner?.rows.map(tableOf));
      for (const claim of claims.filter((other) => other !== winner)) {
        const reason = winner ? takenByRow(winner, claim) : takenBySignal(stored, claim.isOtherAuthor);
        for (const row of claim.rows) {
          this.#refused.set(row.position, reason);
          if (!ownTables.has(tableOf(row))) this.#refusedOpeners.set(tableOf(row) + identity, row.where);
        }
      }
    }
  }

  /** Call in the transaction that stores the rows, since another import may have taken an id that was free. */
  async recheck(tx: Db, rows: readonly ImportRow[]): Promise<void> {
    const unstored = rows.filter((row) => this.#free.has(identityKey(row.item)) && !this.findRefusal(row));
    const known = await findStored(
      tx,
      unstored.map(({ item }) => item),
    );
    for (const row of unstored) {
      const identity = identityKey(row.item);
      const stored = known.get(identity);
      const difference = stored && (await this.#compareWithStored(tx, stored, row.item));
      if (difference) {
        this.#refused.set(row.position, takenBySignal(stored, difference === "author"));
        this.#refusedOpeners.set(tableOf(row) + identity, row.where);
      } else this.#free.delete(identity);
    }
  }

  /** Why the row must not be stored, with the cure. */
  findRefusal(row: ImportRow): string | undefined {
    const { item } = row;
    const refusal = this.#refused.get(row.position);
    if (refusal) return `id ${oneLine(item.source_id, 24)} ${refusal}`;
    const opener =
      item.thread && this.#refusedOpeners.get(tableOf(row) + identityKey({ ...item, source_id: item.thread }));
    // Stored, it would join the thread of the other report that has that id.
    return opener && `its thread starts at ${opener}, which was rejected; give both the same new source_scope`;
  }

  async #compareWithStored(db: Db, stored: SignalRow, item: PreparedItem): Promise<Difference | undefined> {
    const { overwrite, encoding } = this.#rereading;
    if (overwrite || stored.content_hash === contentHash(item)) return undefined;
    if (stored.content_hash === ERASED) {
      // All that is left to compare is its date and, if it was forgotten, a fingerprint of its author.
      this.#forgotten ??= Forgotten.from(await readForgettings(db));
      if (this.#forgotten.isAnothers(stored.signal_id, item.author ?? UNKNOWN)) return "author";
      return item.created_at && item.created_at !== stored.created_at ? "text" : undefined;
    }
    const context = { inOneFile: false, read: this.#read };
    const difference = findDifference(versionOfSignal(stored), versionOfItem(item), context);
    if (difference && encoding) {
      const before = [stored.author, stored.title, stored.verbatim_excerpt].join("\n");
      if (await isMisreading(before, [item.author ?? UNKNOWN, item.title, item.body].join("\n"), encoding))
        return undefined;
    }
    if (difference !== "text") return difference;
    const earlier = { signal_id: stored.signal_id, title: item.title, verbatim_excerpt: item.body };
    return (await rowsWhere(db, "signal_revisions", earlier).select("revision").executeTakeFirst())
      ? undefined
      : "text";
  }

  /** Adds one row's claim, as a part of an earlier claim if it is a version of that report. */
  #addClaim({ claims }: Contest, own: Claim): void {
    const claim = claims.slice(0, CLAIMS_COMPARED).find(({ latest, rows, isOtherAuthor }) => {
      const context = { inOneFile: rows.at(-1)?.file === own.rows[0]?.file, read: this.#read };
      return isOtherAuthor === own.isOtherAuthor && !findDifference(latest, own.latest, context);
    });
    if (!claim) {
      claims.push(own);
      return;
    }
    claim.rows.push(...own.rows);
    // A version that names no author must not let the next one name anybody.
    claim.latest = { ...own.latest, author: own.latest.author ?? claim.latest.author };
    claim.fit = Math.max(claim.fit, own.fit);
  }
}

/** The file or sheet that a row is in. */
function tableOf({ file, where }: Pick<ImportRow, "file" | "where">): string {
  return `${file} ${where.slice(0, where.lastIndexOf(":"))}`;
}

function takenByRow(winner: Claim, loser: Claim): string {
  const authors = [winner.latest.author, loser.latest.author];
  const isOtherAuthor = !authors.includes(undefined) && authors[0] !== authors[1];
  const place = winner.rows[0]?.where;
  return isOtherAuthor
    ? `is also at ${place}, by another author; give this row its own id or source_scope`
    : `is also at ${place}, with other text; give this row its own id or source_scope, or for an edit, a later source_updated_at`;
}

function takenBySignal(stored: Contest["stored"], isOtherAuthor: boolean): string {
  const cure = "give this row its own id, or the file its own --scope";
  if (stored?.content_hash === ERASED) return `belongs to ${stored.signal_id}, which was erased; ${cure}`;
  const whose = isOtherAuthor ? "by another author" : "which says something else";
  return `belongs to ${stored?.signal_id}, ${whose}; ${cure}, or pass --overwrite if it is the same report`;
}

/** For a source that may print an id again to edit it: the items whose id is a stored or earlier item's by another author. */
export async function listUnderAnothersId(db: Db, items: readonly PreparedItem[]): Promise<PreparedItem[]> {
  const context = { inOneFile: false, read: createKeywordReader() };
  const stored = [...(await findStored(db, items))];
  const holders = new Map(stored.map(([identity, signal]) => [identity, versionOfSignal(signal)]));
  return items.filter((item) => {
    const [holder, version] = [holders.get(identityKey(item)), versionOfItem(item)];
    if (!holder) holders.set(identityKey(item), version);
    return holder && findDifference(holder, version, context) === "author";
  });
}
