import { type Git, splitOnNul } from "../system/git/git.ts";
import type { Workbench } from "../system/git/workbench.ts";

const PATHS_PER_CALL = 500;

/**
 * A checkout that is reused for several runs, so that its set-up runs once. Git works on it through the workbench's git
 * directory, because code that has run in the checkout can edit its `.git`.
 */
export class Checkout {
  readonly dir: string;
  readonly #git: Git;
  revision: string;
  #installed = new Set<string>();
  /** Whether the set-up changed tracked files. `reset` undoes such changes, so the set-up then has to run again. */
  setupEditsFiles = false;

  private constructor(bench: Workbench, dir: string, revision: string) {
    this.dir = dir;
    this.revision = revision;
    this.#git = bench.gitOver(dir);
  }

  static async of(bench: Workbench, revision: string): Promise<Checkout> {
    const checkout = new Checkout(bench, await bench.checkout(revision), revision);
    await checkout.#git.run(["read-tree", revision]);
    return checkout;
  }

  /** Call after the set-up. The untracked files that exist at this point, such as node_modules, survive a `reset`. */
  async keepInstalled(): Promise<void> {
    this.setupEditsFiles = !(await this.#git.try(["update-index", "--refresh"])).ok;
    this.#installed = new Set(await this.#untracked());
  }

  /** Makes the files those of `revision`, and removes what earlier runs left behind. */
  async reset(revision: string): Promise<void> {
    const leftovers = (await this.#untracked()).filter((path) => !this.#installed.has(path));
    for (let start = 0; start < leftovers.length; start += PATHS_PER_CALL) {
      await this.#git.run(["clean", "-ffdxq", "--", ...leftovers.slice(start, start + PATHS_PER_CALL)]);
    }
    await this.#git.run(["read-tree", "--reset", "-u", revision]);
    this.revision = revision;
  }

  async #untracked(): Promise<string[]> {
    return splitOnNul(await this.#git.run(["ls-files", "-z", "--others", "--directory"]));
  }
}
