import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { codeOf, ignoreHearsayError, invalid, refused } from "../core/errors.ts";
import { type Actor, clearanceOf, personActor } from "../core/roles.ts";
import type { RefStore, RefUse } from "../domain/outward/ref-store/index.ts";
import type { Progress, Project } from "../domain/project.ts";
import { clearedStore } from "../store/clearance/index.ts";
import { openStore, type Store, storeExists } from "../store/store.ts";
import { rememberedTarget, rememberTarget } from "../store/target.ts";
import type { Memory } from "../system/checkout/branches.ts";
import { describeIgnored } from "../system/checkout/drift.ts";
import { type Clock, systemClock } from "../system/clock.ts";
import { STORE_KEY_VARIABLE } from "../system/environment.ts";
import { Git } from "../system/git/git.ts";
import { lazySandbox } from "../system/sandbox/index.ts";
import { createDataFolder, DATA_FOLDER, loadSettings, type Settings, WORKSPACE_MARKER } from "../system/settings.ts";
import { type Prover, realProver } from "../verify/proof/prover.ts";
import { needsLastingStore, requireNoWorkflow, requireRecordsMoved, requireStrongKey } from "./records-place.ts";

/** How an operation uses records in a git ref. One that is `endless` cannot, and `none` leaves them alone. */
export type RecordsUse = RefUse | "endless" | "none";

/** Each lost turn is one that another job has had, so only a crowd of them gets this far. */
const MOST_LOST_TURNS = 20;

export interface SessionOptions {
  cwd: string;
  configFile?: string;
  /** Left out, the caller is the person whose git identity the project has. */
  actor?: Actor;
  signal?: AbortSignal;
  progress?: (progress: Progress) => void;
  clock?: Clock;
  /** Tests the fixes of tasks. Left out, the project's own tests are run. */
  prover?: Prover;
  /** Stands in for HEARSAY_DATABASE_URL. An empty one means SQLite. */
  databaseUrl?: string;
  /** Stands in for HEARSAY_STORE_KEY, which is not read either if `databaseUrl` is given. */
  storeKey?: string;
  /** The caller is not at this machine's command line, and gets only what each operation's `remote` allows. */
  remote?: boolean;
  /** Its store only reads, and holds only what the actor's clearance allows. */
  cleared?: boolean;
  /** For a view, in place of its parent's store: the same records, with transactions that check a lease. */
  store?: Store;
}

/** One caller's use of one project. The config and the store are opened when an operation first asks for them. */
export class Session {
  readonly cwd: string;
  readonly signal: AbortSignal;
  readonly progress: (progress: Progress) => void;
  readonly clock: Clock;
  readonly remote: boolean;
  readonly #options: SessionOptions;
  /** The session whose settings and open store this one shares. */
  #parent?: Session;
  #settings?: Promise<Settings>;
  #project?: Promise<Project>;
  #store?: Promise<Store>;
  /** It is open for one operation only, which is the one that `#use` describes. */
  #ref?: Promise<RefStore>;
  #use?: RecordsUse;
  /** What the store remembers of the target. It is read once, so that reloading the settings never waits for it. */
  #memory?: Memory;
  #ignored?: string;

  constructor(options: SessionOptions) {
    this.cwd = options.cwd;
    this.signal = options.signal ?? new AbortController().signal;
    this.progress = options.progress ?? (() => {});
    this.clock = options.clock ?? systemClock;
    this.remote = options.remote ?? false;
    this.#options = options;
  }

  /** The PostgreSQL store, if there is one. It may hold a password, so it is never shown. */
  get databaseUrl(): string | undefined {
    return (this.#options.databaseUrl ?? process.env.HEARSAY_DATABASE_URL)?.trim() || undefined;
  }

  /** The secret for records in a git ref, if there is one. PostgreSQL comes first. */
  get storeKey(): string | undefined {
    const { storeKey, databaseUrl } = this.#options;
    return (storeKey ?? (databaseUrl === undefined ? process.env[STORE_KEY_VARIABLE] : ""))?.trim() || undefined;
  }

  get isInRef(): boolean {
    return !this.databaseUrl && this.storeKey !== undefined && this.#use !== "none";
  }

  /** Runs one operation. Records in a git ref are saved when it ends, even with an error, as a database's would be. */
  async using<Result>(use: RecordsUse, work: () => Promise<Result>): Promise<Result> {
    if (this.#parent || this.#use) return work();
    for (let lost = 1; ; lost++) {
      this.#use = use;
      try {
        return await work().finally(() => this.#closeRef());
      } catch (error) {
        if (use !== "poll" || codeOf(error) !== "turn_lost" || lost === MOST_LOST_TURNS) throw error;
        this.progress({ message: "Another job has changed the records meanwhile. Starting again from its version." });
      } finally {
        this.#use = undefined;
      }
    }
  }

  /** The records in the repository's ref, whatever HEARSAY_DATABASE_URL says. */
  refStore(): Promise<RefStore> {
    this.#ref ??= this.#openRef();
    return this.#ref;
  }

  async #openRef(): Promise<RefStore> {
    const { clock, signal, progress } = this;
    const use = this.#use;
    if (use === undefined || use === "endless" || use === "none") throw needsLastingStore();
    const key = requireStrongKey(this.storeKey);
    const { RefStore } = await import("../domain/outward/ref-store/index.ts");
    return RefStore.open({ settings: await this.settings(), key, use, clock, signal, progress });
  }

  async #closeRef(): Promise<void> {
    if (!this.#ref) return;
    const ref = await this.#ref.catch(() => undefined);
    this.#ref = this.#project = undefined;
    await ref?.saveNews().finally(() => ref.close());
  }

  /** Another caller's view of the same open store. It ends with this session, and needs no closing. */
  as(
    actor: Actor,
    options: Pick<SessionOptions, "signal" | "progress" | "remote" | "cleared" | "store"> = {},
  ): Session {
    const { signal, progress, remote, cleared, store } = options;
    const view = new Session({
      ...this.#options,
      actor,
      progress,
      store,
      cleared: this.#options.cleared || cleared,
      remote: this.remote || remote,
      signal: signal ?? this.signal,
    });
    view.#parent = this;
    return view;
  }

  settings(): Promise<Settings> {
    this.#settings ??= this.#parent?.settings() ?? this.#loadSettings();
    return this.#settings;
  }

  async #loadSettings(): Promise<Settings> {
    const settings = await loadSettings(this.cwd, this.#options.configFile, (root) => this.#recall(root));
    const ignored = describeIgnored(settings);
    if (ignored && ignored !== this.#ignored) this.progress({ message: ignored });
    this.#ignored = ignored;
    return settings;
  }

  /** A store that cannot be opened is left for `project` to report, since some operations need none. */
  async #recall(root: string): Promise<Memory | undefined> {
    const folder = join(root, DATA_FOLDER);
    if (this.#memory || !(this.databaseUrl || storeExists(folder))) return this.#memory;
    const store = await this.#openStore(folder).catch(ignoreHearsayError);
    this.#memory = store && { branch: await rememberedTarget(store.db) };
    return this.#memory;
  }

  #openStore(folder: string): Promise<Store> {
    this.#store ??= openStore(folder, this.clock, this.databaseUrl);
    return this.#store;
  }

  async #remember(store: Store, branch: string | undefined): Promise<void> {
    if (branch === undefined || branch === this.#memory?.branch) return;
    await store.transaction((tx) => rememberTarget(tx, branch));
    this.#memory = { branch };
  }

  /** Makes `branch` the one that the settings come from. Its settings have to agree that it is the target. */
  async changeTarget(branch: string): Promise<void> {
    const found = await loadSettings(this.cwd, undefined, async () => ({ branch }));
    const { root, config, settingsBranch, checkoutFault } = found;
    if (settingsBranch !== branch || config.project.target !== branch) {
      throw refused(
        "target_disagrees",
        `${branch} is not a branch whose settings say \`project.target: ${branch}\`.`,
        `Commit that setting on ${branch}, then try again.`,
      );
    }
    if (checkoutFault) throw checkoutFault;
    await this.#remember(await this.#openStore(join(root, DATA_FOLDER)), branch);
    this.#settings = undefined;
  }

  async dataFolder(): Promise<string> {
    return join((await this.settings()).root, DATA_FOLDER);
  }

  /** For a session that outlives edits and checkouts. The store stays open, and a broken config changes nothing. */
  async reloadSettings(): Promise<Project> {
    if (this.#parent) return this.#viewOf(await this.#parent.reloadSettings());
    const { store } = await this.project();
    const settings = await this.#loadSettings();
    if (settings.checkoutFault) throw settings.checkoutFault;
    await this.#remember(store, settings.settingsBranch);
    if (!isDeepStrictEqual(settings, await this.settings())) {
      this.#settings = Promise.resolve(settings);
      this.#project = Promise.resolve(this.#assemble(settings, store));
    }
    return this.project();
  }

  async actor(): Promise<Actor> {
    if (this.#options.actor) return this.#options.actor;
    const { root, config } = await this.settings();
    return personActor(await new Git(root).identity(), config.owners);
  }

  project(): Promise<Project> {
    this.#project ??= this.#open();
    return this.#project;
  }

  /** For an operation that reads the store if there is one, and never makes it. */
  async existingProject(): Promise<Project | undefined> {
    return (await this.hasStore()) ? this.project() : undefined;
  }

  async hasStore(): Promise<boolean> {
    if (this.#parent) return this.#parent.hasStore();
    if (this.isInRef) return !(await this.refStore()).isNew;
    return this.databaseUrl !== undefined || storeExists(await this.dataFolder());
  }

  async #viewOf(project: Project): Promise<Project> {
    const clearance = this.#options.cleared ? clearanceOf(await this.actor()) : "private";
    const store = await clearedStore(this.#options.store ?? project.store, clearance);
    return { ...project, store, signal: this.signal, progress: this.progress };
  }

  async #open(): Promise<Project> {
    if (this.#parent) return this.#viewOf(await this.#parent.project());
    let settings = await this.settings();
    const folder = await this.dataFolder();
    const owningProject = await readFile(join(settings.root, WORKSPACE_MARKER), "utf8").catch(() => undefined);
    if (owningProject) {
      throw invalid(
        "in_workspace",
        "This folder is a task's workspace, not the project.",
        `Run the command in ${owningProject}.`,
      );
    }
    if (settings.checkoutFault) throw settings.checkoutFault;
    if (!storeExists(folder) && !existsSync(settings.configFile) && !settings.isCommitted) {
      throw invalid("no_project", `${settings.root} is not a Hearsay project.`, "Run `hearsay init` there first.");
    }
    // Logs and workspaces are kept there, wherever the records are. Leaving a branch that had the file removes it.
    if ((this.databaseUrl || this.isInRef || storeExists(folder)) && !existsSync(join(folder, ".gitignore")))
      await createDataFolder(folder);
    if (this.isInRef) {
      const { store, isNew } = await this.refStore();
      if (isNew) await requireRecordsMoved(folder, this.clock);
      const project = this.#assemble(settings, store);
      // The records name commits and tags that other jobs have seen, and this clone may not have.
      await (await import("../domain/outward/forge.ts")).fetchTarget(project);
      return project;
    }
    if (!this.databaseUrl && this.#use !== "none") await requireNoWorkflow(settings.root, this.progress);
    const store = await this.#openStore(folder);
    if (!this.#memory?.branch && !settings.isNamed) {
      // The store may be new, and `init` may have written the config since it was read.
      settings = await this.#loadSettings();
      if (settings.checkoutFault) throw settings.checkoutFault;
      this.#settings = Promise.resolve(settings);
    }
    await this.#remember(store, settings.settingsBranch);
    return this.#assemble(settings, store);
  }

  #assemble(settings: Settings, store: Store): Project {
    return {
      ...settings,
      store,
      sandbox: lazySandbox(settings),
      prover: this.#options.prover ?? realProver,
      git: new Git(settings.root),
      signal: store.ref ? AbortSignal.any([this.signal, store.ref.signal]) : this.signal,
      progress: this.progress,
    };
  }

  async close(): Promise<void> {
    if (this.#parent) return;
    await this.#project?.catch(() => undefined);
    const store = await this.#store?.catch(() => undefined);
    await store?.close();
  }
}
