import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { ignoreHearsayError, invalid, refused } from "../core/errors.ts";
import { type Actor, clearanceOf, personActor } from "../core/roles.ts";
import type { Progress, Project } from "../domain/project.ts";
import { clearedStore } from "../store/clearance/index.ts";
import { openStore, type Store, storeExists } from "../store/store.ts";
import { rememberedTarget, rememberTarget } from "../store/target.ts";
import type { Memory } from "../system/checkout/branches.ts";
import { describeIgnored } from "../system/checkout/drift.ts";
import { type Clock, systemClock } from "../system/clock.ts";
import { Git } from "../system/git/git.ts";
import { lazySandbox } from "../system/sandbox/index.ts";
import { createDataFolder, DATA_FOLDER, loadSettings, type Settings, WORKSPACE_MARKER } from "../system/settings.ts";
import { type Prover, realProver } from "../verify/proof/prover.ts";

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
  /** The caller is not at this machine's command line, and gets only what each operation's `remote` allows. */
  remote?: boolean;
  /** Its store only reads, and holds only what the actor's clearance allows. */
  cleared?: boolean;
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

  /** Another caller's view of the same open store. It ends with this session, and needs no closing. */
  as(actor: Actor, options: Pick<SessionOptions, "signal" | "progress" | "remote" | "cleared"> = {}): Session {
    const { signal, progress, remote, cleared } = options;
    const view = new Session({
      ...this.#options,
      actor,
      progress,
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
    return this.databaseUrl || storeExists(await this.dataFolder()) ? this.project() : undefined;
  }

  async #viewOf(project: Project): Promise<Project> {
    const clearance = this.#options.cleared ? clearanceOf(await this.actor()) : "private";
    const store = await clearedStore(project.store, clearance);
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
    if ((this.databaseUrl || storeExists(folder)) && !existsSync(join(folder, ".gitignore")))
      await createDataFolder(folder);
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
      signal: this.signal,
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
