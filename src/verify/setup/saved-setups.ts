import { lstatSync } from "node:fs";
import { mkdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Check } from "../../core/records/evidence.ts";
import { type CachedFolder, FolderCache } from "../../system/folder-cache.ts";
import { copyInto, findFilesWith, isPlainFolder, move } from "../../system/folders.ts";
import type { Place } from "../../system/git/workbench.ts";
import { realPath } from "../../system/paths.ts";
import { copyPackageCaches, createSandboxHome } from "../../system/sandbox/home.ts";
import type { ProofContext } from "../context.ts";

/** Without a lockfile a set-up gets newer packages as time passes, and package caches only ever grow. */
const LIFETIME_MS = 7 * 24 * 3_600_000;

interface Label {
  project: string;
  key: string;
  /** The base whose set-up this was. A patch's has none, so its package caches never serve another key. */
  base?: string;
  /** A commit that could have written anything here. Only it and its descendants may use the result. */
  writer?: string;
  /** Where the set-up ran, and the saved files of the checkout that name those folders. */
  origin: Pick<Place, "dir" | "home"> & { namedIn: string[] };
  /** What it added to the checkout, such as node_modules. */
  installed: string[];
  /** The runs that installed them. */
  checks: Check[];
}

/** A folder with what a set-up left in its `home`, and in its `checkout`. */
export type SavedSetup = CachedFolder<Label>;

/** The set-ups of one project that later checkouts can start from. Nothing that those write reaches what is saved. */
export class SavedSetups {
  readonly #context: ProofContext;
  readonly #cache: FolderCache<Label>;
  readonly #project: string;

  constructor(context: ProofContext) {
    const { bench, cacheDir = bench.dir, sandbox } = context;
    this.#context = context;
    this.#cache = new FolderCache(join(cacheDir, "setups"));
    this.#project = `${sandbox.name} ${bench.projectGitDir}`;
    bench.onRemoved(() => this.#cache.returnAll());
  }

  find(key: string, commit: string): Promise<SavedSetup | undefined> {
    return this.#cache.borrow(
      async (label) =>
        label.project === this.#project &&
        label.key === key &&
        (!label.writer || (await this.#context.bench.git.isAncestor(label.writer, commit))),
    );
  }

  /** Copies the package caches of a base that `commit` descends from into a new home, and returns their source. */
  async seed(home: string, commit: string): Promise<SavedSetup | undefined> {
    const { bench, sandbox } = this.#context;
    // Unconfined code uses the user's own caches.
    if (sandbox.name === "none") return undefined;
    const seed = await this.#cache.borrow(
      async ({ project, base }) => project === this.#project && !!base && (await bench.git.isAncestor(base, commit)),
    );
    if (!seed) return undefined;
    await createSandboxHome(home);
    await copyPackageCaches(realPath(join(seed.dir, "home")), home);
    return seed;
  }

  /** Saves an install that saw no source. It takes the files away, so `place` is of no use afterwards. */
  saveInstall(
    place: Place,
    label: Pick<Label, "key" | "base" | "installed" | "checks">,
    seed: SavedSetup | undefined,
  ): Promise<SavedSetup | undefined> {
    return this.#add(place, { ...label, writer: seed?.label.base }, seed, async (saved) => {
      await mkdir(place.home, { recursive: true });
      await move(place.home, join(saved, "home"));
      for (const path of label.installed) await move(join(place.dir, path), join(saved, "checkout", path));
    });
  }

  /**
   * Saves the package caches of a base, and the folders `installed` of its checkout. Call it before any of a patch's
   * code has run in `place`.
   */
  async savePackages(
    place: Place,
    label: Required<Pick<Label, "key" | "base" | "installed">>,
    seed: SavedSetup | undefined,
  ): Promise<void> {
    if (this.#context.sandbox.name === "none") return;
    await this.#add(place, { ...label, writer: label.base, checks: [] }, seed, async (saved) => {
      await copyPackageCaches(place.home, join(saved, "home"));
      for (const path of label.installed) await copyInto(join(place.dir, path), join(saved, "checkout", path));
    });
  }

  #add(
    { dir, home }: Place,
    label: Omit<Label, "project" | "origin">,
    seed: SavedSetup | undefined,
    fill: (saved: string) => Promise<void>,
  ): Promise<SavedSetup | undefined> {
    return this.#cache.add(seed?.expiresAt ?? Date.now() + LIFETIME_MS, async (saved) => {
      await mkdir(join(saved, "checkout"));
      await fill(saved);
      const origin = { dir, home, namedIn: await findFilesWith(join(saved, "checkout"), [dir, home]) };
      return { ...label, project: this.#project, origin };
    });
  }

  /**
   * Shows a saved set-up in a place where nothing has run yet: through overlays if the sandbox has them, and else as a
   * copy. Returns false if the commit has files of its own where the installed ones belong.
   */
  async restore({ dir: saved, label }: SavedSetup, place: Place, needsCopy: boolean): Promise<boolean> {
    const { installed, origin } = label;
    const isFree = (path: string): boolean =>
      isPlainFolder(dirname(path)) && !lstatSync(path, { throwIfNoEntry: false });
    if (!installed.every((path) => isFree(join(place.dir, path)))) return false;

    const overlays = [{ lower: join(saved, "home"), dir: place.home }];
    if (installed.length > 0) overlays.push({ lower: join(saved, "checkout"), dir: place.dir });
    // The user's registry settings may have changed since it was saved.
    await createSandboxHome(place.home);
    if (!needsCopy && (await this.#canMount({ ...place, overlays }))) place.overlays = overlays;
    else for (const { lower, dir } of overlays) await copyInto(lower, dir);

    // A checkout keeps the untracked folders that it has after its set-up, and with them the caches of its own tools.
    for (const path of installed.filter((each) => each.endsWith("/")))
      await mkdir(join(place.dir, path), { recursive: true });
    // Scripts in node_modules/.bin and .venv/bin can hold absolute paths.
    for (const path of origin.namedIn) {
      const [from, to] = [join(saved, "checkout", path), join(place.dir, path)];
      const bytes = (text: string): string => Buffer.from(text).toString("latin1");
      const text = (await readFile(from, "latin1"))
        .replaceAll(bytes(origin.dir), () => bytes(place.dir))
        .replaceAll(bytes(origin.home), () => bytes(place.home));
      await mkdir(dirname(to), { recursive: true });
      // A copy may be read-only.
      await rm(to, { force: true });
      await writeFile(to, text, { encoding: "latin1", mode: (await stat(from)).mode & 0o777 });
    }
    return true;
  }

  /** Overlays need bubblewrap 0.11, Linux 5.11, and a temporary folder that is not on an overlay itself. */
  async #canMount({ dir, home, overlays }: Place): Promise<boolean> {
    const { sandbox, signal } = this.#context;
    if (sandbox.name !== "bubblewrap") return false;
    const request = { argv: ["/bin/sh", "-c", ":"], cwd: dir, env: {}, signal };
    const ran = await sandbox.run(request, { profile: "checks", home, writable: [dir], readable: [], overlays });
    return ran.exitCode === 0;
  }
}
