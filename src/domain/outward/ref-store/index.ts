import { STORE_REFS } from "../../../adapters/forges/git/refs.ts";
import { StoreRefs } from "../../../adapters/forges/git/store-refs.ts";
import { blocked, codeOf } from "../../../core/errors.ts";
import type { Forge } from "../../../core/ports/forge.ts";
import { fenceOutWorkers } from "../../../store/restores.ts";
import { Sealer } from "../../../store/sealed/index.ts";
import { countFromNonPublicSources } from "../../../store/security.ts";
import { openStore, type RefKeeping, type Store } from "../../../store/store.ts";
import type { Clock } from "../../../system/clock.ts";
import { Git } from "../../../system/git/git.ts";
import { createScratch, removeScratch } from "../../../system/scratch.ts";
import type { Settings } from "../../../system/settings.ts";
import type { Project } from "../../project.ts";
import { holdsNonPublic, notPublic, requirePublicSources } from "./audience.ts";
import { connectHome } from "./home.ts";
import { TURN_MS, Turn } from "./turn.ts";

const MOST_MEGABYTES = 50;

/**
 * - `read` waits for nobody, and saves nothing.
 * - `change` takes its turn before it starts.
 * - `poll` takes its turn only once it has something to save, and has to start again if another process was quicker.
 */
export type RefUse = "read" | "change" | "poll";

export interface RefRequest extends Pick<Project, "signal" | "progress"> {
  settings: Settings;
  key: string;
  use: RefUse;
  clock: Clock;
}

interface Loaded {
  use: RefUse;
  folder: string;
  home: Forge;
  isPublic: boolean;
  isNew: boolean;
  refs: StoreRefs;
  turn: Turn;
  sealer: Sealer;
  store: Store;
  fingerprint: string;
  /** How many reports the ref has that it should not, because its repository has become public. */
  nonPublic: number;
}

/** A scratch SQLite copy of the records in a ref, and the saving of it. */
export class RefStore implements RefKeeping {
  readonly store: Store;
  hasActed = false;
  readonly #loaded: Loaded;
  readonly #stop = new AbortController();
  readonly #heartbeat: NodeJS.Timeout;
  #queue: Promise<unknown> = Promise.resolve();
  #isOutcomeUnsaved = false;

  private constructor(loaded: Loaded) {
    this.#loaded = loaded;
    this.store = { ...loaded.store, ref: this };
    this.#heartbeat = setInterval(() => this.#renew(), TURN_MS / 4).unref();
  }

  static async open(request: RefRequest): Promise<RefStore> {
    return new RefStore(await load(request));
  }

  /** The repository had no such ref. */
  get isNew(): boolean {
    return this.#loaded.isNew;
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  async saveBeforeAct(): Promise<void> {
    await this.#orStop(() => this.#save(true));
    this.hasActed = this.#isOutcomeUnsaved = true;
  }

  async saveAfterAct(): Promise<void> {
    if (!this.#isOutcomeUnsaved) return;
    this.#isOutcomeUnsaved = false;
    await this.saveNews();
  }

  saveNews(): Promise<void> {
    return this.#orStop(() => this.#save(false));
  }

  refuseIfPublic(what: string): void {
    if (this.#loaded.isPublic) this.#stop.abort(notPublic(this.#loaded.home, what));
    this.signal.throwIfAborted();
  }

  async close(): Promise<void> {
    const { use, turn, store, folder } = this.#loaded;
    clearInterval(this.#heartbeat);
    await this.#queue;
    if (use !== "read") await turn.release();
    await store.close();
    await removeScratch(folder);
  }

  /** A failure of the network here must not end an agent's half hour. The next save finds out what it has cost. */
  #renew(): void {
    const { turn } = this.#loaded;
    if (!turn.isTaken) return;
    this.#inOrder(() => (this.hasActed ? this.#save(true) : turn.hold())).catch((error: unknown) => {
      if (codeOf(error) === "turn_lost") this.#stop.abort(error);
    });
  }

  #inOrder(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(() => this.signal.throwIfAborted()).then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  #orStop(work: () => Promise<void>): Promise<void> {
    return this.#inOrder(work).catch((error: unknown) => {
      this.#stop.abort(error);
      throw error;
    });
  }

  async #save(evenWithoutNews: boolean): Promise<void> {
    const loaded = this.#loaded;
    const { use, home, store, refs } = loaded;
    if (use === "read") return;
    const { files, fingerprint } = await loaded.sealer.seal(store);
    if (fingerprint === loaded.fingerprint && !evenWithoutNews) return;
    // A save that only brings the number down is let through, so that `signal forget` can mend it in several goes.
    const nonPublic = loaded.isPublic ? await countNonPublic(home, store) : 0;
    if (nonPublic > 0 && nonPublic >= loaded.nonPublic) throw holdsNonPublic(home, nonPublic);
    requireRoom(files);
    await loaded.turn.hold(await refs.commit("Hearsay's records, encrypted", files));
    Object.assign(loaded, { fingerprint, nonPublic });
  }
}

async function load(request: RefRequest): Promise<Loaded> {
  const { settings, key, use, clock, signal } = request;
  const home = await connectHome(settings, signal);
  const isPublic = use !== "read" && (await home.visibility()) === "public";
  if (isPublic && use === "poll") requirePublicSources(home, settings.config);
  const folder = await createScratch();
  let turn: Turn | undefined;
  let store: Store | undefined;
  try {
    const refs = await StoreRefs.create(folder, home, new Git(settings.root));
    const heads = await (use === "read" ? refs.fetch("store") : Turn.waitUntilFree(refs, request));
    const place = `${STORE_REFS.store} in ${home.repo}`;
    const found = heads.store && (await Sealer.unseal(key, await refs.files(heads.store), { place, folder, signal }));
    store = await openStore(folder, clock);
    const sealer = found ? found.sealer : await Sealer.create(key);
    const { fingerprint } = found || (await sealer.seal(store));
    const nonPublic = isPublic ? await countNonPublic(home, store) : 0;
    if (nonPublic > 0 && use === "poll") throw holdsNonPublic(home, nonPublic);
    // The lock is free, so whichever process held a lease has ended.
    if (use !== "read") await store.transaction((tx) => fenceOutWorkers(tx, { leases: [], generation: 0 }));
    turn = new Turn(refs, heads);
    if (use === "change") await turn.take();
    return { use, folder, home, isPublic, isNew: !found, refs, turn, sealer, store, fingerprint, nonPublic };
  } catch (error) {
    if (turn?.isTaken) await turn.release();
    await store?.close();
    await removeScratch(folder);
    if (codeOf(error) === "turn_lost") return load(request);
    throw error;
  }
}

/** The repository's own issues are as public as it is, whatever it was when they were read. */
function countNonPublic({ kind, repo }: Forge, { db }: Store): Promise<number> {
  return countFromNonPublicSources(db, { source: kind, source_scope: repo.toLowerCase() });
}

function requireRoom(files: ReadonlyMap<string, Buffer>): void {
  const megabytes = [...files.values()].reduce((sum, { length }) => sum + length, 0) / 1e6;
  if (megabytes <= MOST_MEGABYTES) return;
  throw blocked(
    "store_too_large",
    `The records would take ${Math.ceil(megabytes)} MB, and a ref holds at most ${MOST_MEGABYTES} MB.`,
    "The ref is as it was last saved. Move the records to PostgreSQL with `hearsay migrate`.",
  );
}
