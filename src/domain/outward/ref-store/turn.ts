import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Heads, StoreRefs } from "../../../adapters/forges/git/store-refs.ts";
import { blocked } from "../../../core/errors.ts";
import { parseJson } from "../../../core/parse/json.ts";
import { bootId, hasExited, processId } from "../../../system/host.ts";
import { newId } from "../../../system/ids.ts";
import type { Project } from "../../project.ts";

// Two versions of the records cannot be merged, so processes take turns. The lock ref says whose turn it is, and every
// save swaps it together with the records. A wrong guess that a holder has died therefore costs only that holder's turn.

/** A lock that has not been renewed for this long has lost its process. */
export const TURN_MS = 60_000;
const POLL_MS = { first: 500, longest: 10_000 };
const RETRY_AFTER_MS = [500, 2000, 5000];

const Holder = z.object({ boot: z.string(), process: z.string(), until: z.iso.datetime(), nonce: z.string() });

/** One process's turn at the records: waiting for it, taking it, and saving during it. */
export class Turn {
  readonly #refs: StoreRefs;
  /** Where this process believes the refs to be. */
  #heads: Heads;
  /** Each commit that it found at the start, or has tried to push. Any other is another process's doing. */
  readonly #known: Record<keyof Heads, Set<string>>;
  #isTaken = false;

  constructor(refs: StoreRefs, heads: Heads) {
    this.#refs = refs;
    this.#heads = heads;
    this.#known = { store: new Set([heads.store]), lock: new Set([heads.lock]) };
  }

  /** Fetches the refs at a moment when no living process has the lock. */
  static async waitUntilFree(refs: StoreRefs, watch: Pick<Project, "signal" | "progress">): Promise<Heads> {
    let abandoned = "";
    for (;;) {
      const heads = await refs.fetch("store", "lock");
      if (heads.lock === abandoned || !(await isHeld(refs, heads.lock))) return heads;
      watch.progress({ message: "Another job is changing the records. Waiting for it to end." });
      abandoned = await watchLock(refs, heads.lock, watch.signal);
    }
  }

  get isTaken(): boolean {
    return this.#isTaken;
  }

  /** Takes the lock without saving. Another process may have had a whole turn since the fetch, which only `store` shows. */
  async take(): Promise<void> {
    await this.hold();
    if ((await this.#refs.remoteHeads()).store !== this.#heads.store) throw turnLost();
  }

  /** Takes or renews the lock. With `store`, that commit becomes the records in the same push. */
  async hold(store?: string): Promise<void> {
    const until = new Date(Date.now() + TURN_MS).toISOString();
    const holder: z.infer<typeof Holder> = { boot: bootId(), process: processId(), until, nonce: newId("n") };
    await this.#swap({ lock: await this.#refs.commit(JSON.stringify(holder)), ...(store && { store }) });
    this.#isTaken = true;
  }

  /** Removes the lock, even a dead process's. One that cannot be removed runs out. */
  async release(): Promise<void> {
    if (this.#heads.lock) await this.#refs.swap(this.#heads, { lock: "" }).catch(() => {});
  }

  async #swap(to: Partial<Heads> & Pick<Heads, "lock">): Promise<void> {
    this.#known.lock.add(to.lock);
    if (to.store) this.#known.store.add(to.store);
    for (let failures = 0; ; failures++) {
      try {
        await this.#refs.swap(this.#heads, to);
        this.#heads = { ...this.#heads, ...to };
        return;
      } catch (error) {
        // A push can arrive although its answer does not, and so can an earlier one.
        const found = await this.#refs.remoteHeads().catch(() => this.#heads);
        if (!this.#known.lock.has(found.lock) || !this.#known.store.has(found.store)) throw turnLost();
        this.#heads = found;
        if (found.lock === to.lock) return;
        if (failures === RETRY_AFTER_MS.length) throw error;
        await sleep(RETRY_AFTER_MS[failures]);
      }
    }
  }
}

function turnLost(): Error {
  return blocked(
    "turn_lost",
    "Another job took over the records before this command had saved all that it did.",
    "See what is missing with `hearsay status`, and run the command again.",
  );
}

async function isHeld(refs: StoreRefs, lock: string): Promise<boolean> {
  const holder = lock ? Holder.safeParse(parseJson(await refs.message(lock))).data : undefined;
  if (!holder || Date.parse(holder.until) <= Date.now()) return false;
  // Hosted runners share their host names, so a process id means something only within one boot of one machine.
  return !(holder.boot === bootId() && hasExited(holder.process));
}

/** Returns the lock once it is gone or abandoned. Its holder's clock may be ahead, so its age is also timed here. */
async function watchLock(refs: StoreRefs, first: string, signal: AbortSignal): Promise<string> {
  let [lock, since] = [first, performance.now()];
  for (let rest = POLL_MS.first; ; rest = Math.min(rest * 1.5, POLL_MS.longest)) {
    await sleep(rest, undefined, { signal }).catch(() => signal.throwIfAborted());
    const latest = (await refs.fetch("lock")).lock;
    if (latest !== lock) [lock, since] = [latest, performance.now()];
    if (performance.now() - since >= TURN_MS || !(await isHeld(refs, lock))) return lock;
  }
}
