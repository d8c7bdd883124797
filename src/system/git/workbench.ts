import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { codeOf } from "../../core/errors.ts";
import type { GitIdentity } from "../../core/roles.ts";
import type { Overlay } from "../sandbox/types.ts";
import { createScratch, removeScratch } from "../scratch.ts";
import { Git, splitOnNul } from "./git.ts";

const HEARSAY: GitIdentity = { name: "Hearsay", email: "hearsay@localhost" };

// The user's own git settings (hooks, filters, line endings) must not change what is judged.
const WITHOUT_USER_CONFIG: NodeJS.ProcessEnv = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

export type MergeResult = { commit: string } | { conflicts: string[] };

export interface CommitRequest {
  tree: string;
  parents: readonly string[];
  message: string;
  author?: GitIdentity;
}

/** A checkout, and what goes with it in a sandbox. */
export interface Place {
  dir: string;
  home: string;
  overlays?: readonly Overlay[];
}

/**
 * A disposable repository outside the project. It borrows the project's objects and keeps new ones to itself, so
 * patches are committed, merged and checked out here without touching the user's repository.
 */
export class Workbench {
  readonly dir: string;
  /** A bare repository that sees every commit of the project, by id. */
  readonly git: Git;
  /** The object folders that a checkout reads from. */
  readonly objectDirs: readonly string[];
  /** The home folder in a sandbox, for every checkout that has none of its own. */
  readonly home: string;
  readonly projectGitDir: string;
  readonly #objectFormat: string;
  readonly #places = new Map<string, Place>();
  readonly #cleanups: Array<() => Promise<void>> = [];
  #names = 0;

  private constructor(dir: string, projectGitDir: string, objectFormat: string) {
    this.dir = dir;
    this.home = join(dir, "home");
    this.git = new Git(join(dir, "repository.git"), WITHOUT_USER_CONFIG);
    this.objectDirs = [join(projectGitDir, "objects"), join(this.git.dir, "objects")];
    this.projectGitDir = projectGitDir;
    this.#objectFormat = objectFormat;
  }

  /** Runs `work` on a new workbench, and removes the bench afterwards. */
  static async use<Result>(project: Git, work: (bench: Workbench) => Promise<Result>): Promise<Result> {
    const facts = await project.run(["rev-parse", "--git-common-dir", "--show-object-format"]);
    const [gitDir = "", objectFormat = "sha1"] = facts.split("\n");
    const bench = new Workbench(await createScratch(), resolve(project.dir, gitDir), objectFormat);
    try {
      await bench.#createRepository(bench.git.dir, "bare");
      return await work(bench);
    } finally {
      for (const cleanup of bench.#cleanups) await cleanup();
      await removeScratch(bench.dir);
    }
  }

  onRemoved(cleanup: () => Promise<void>): void {
    this.#cleanups.push(cleanup);
  }

  placeOf(dir: string): Place {
    return this.#places.get(dir) ?? { dir, home: this.home };
  }

  /** Gives a checkout a home of its own, so that its code cannot change the packages of another. */
  separate(dir: string): Place {
    const place = { dir, home: this.path("home") };
    this.#places.set(dir, place);
    return place;
  }

  async #createRepository(dir: string, shape: "bare" | "checkout"): Promise<void> {
    const options = [`--object-format=${this.#objectFormat}`, ...(shape === "bare" ? ["--bare"] : [])];
    await new Git(this.dir, WITHOUT_USER_CONFIG).run(["init", "--quiet", "--template=", ...options, dir]);
    const gitDir = shape === "bare" ? dir : join(dir, ".git");
    const borrowed = this.objectDirs.filter((objects) => objects !== join(gitDir, "objects"));
    await writeFile(join(gitDir, "objects/info/alternates"), `${borrowed.join("\n")}\n`);
    await copyFile(join(this.projectGitDir, "shallow"), join(gitDir, "shallow")).catch((error: unknown) => {
      if (codeOf(error) !== "ENOENT") throw error;
    });
  }

  /** A new, unused path in the workbench's folder. */
  path(label: string): string {
    return join(this.dir, `${label}-${++this.#names}`);
  }

  async folder(label: string): Promise<string> {
    const dir = this.path(label);
    await mkdir(dir);
    return dir;
  }

  /** A fresh checkout of `commit`. After untrusted code has run in it, use `gitOver`: its `.git` may be edited. */
  async checkout(commit: string): Promise<string> {
    const dir = this.path("checkout");
    await this.#createRepository(dir, "checkout");
    await new Git(dir, WITHOUT_USER_CONFIG).run(["checkout", "--quiet", "--detach", commit]);
    return dir;
  }

  /** A full clone at `commit` that shares no file with the project and has no remote. */
  async clone(commit: string, branch: string, dir: string): Promise<void> {
    await this.git.run(["update-ref", `refs/heads/${branch}`, commit]);
    await this.git.run(["clone", "--quiet", "--no-local", "--single-branch", `--branch=${branch}`, this.git.dir, dir]);
    await new Git(dir, WITHOUT_USER_CONFIG).run(["remote", "remove", "origin"]);
  }

  /** Runs git on a workspace with the workbench's git directory. The workspace's own may hold hooks and filters. */
  gitOver(workspace: string): Git {
    const paths = { GIT_DIR: this.git.dir, GIT_WORK_TREE: workspace, GIT_INDEX_FILE: this.path("index") };
    return new Git(workspace, { ...WITHOUT_USER_CONFIG, ...paths });
  }

  /** Applies the diff from `base` to `head` to `workspace`. On a conflict it changes nothing and returns false. */
  async apply(workspace: string, base: string, head: string): Promise<boolean> {
    const input = await this.git.bytes(["diff-tree", "-r", "-p", "--binary", base, head]);
    return (await this.gitOver(workspace).try(["apply", "--whitespace=nowarn"], { input })).ok;
  }

  /** Writes the files in `workspace` as a tree, leaving out new files that its .gitignore ignores. */
  async snapshot(workspace: string, base: string): Promise<string> {
    const git = this.gitOver(workspace);
    await git.run(["read-tree", base]);
    // To see whether a submodule has changed, git would run inside it, under the worker's settings.
    const submodules = splitOnNul(await git.run(["ls-files", "--stage", "-z"])).flatMap(
      (entry) => entry.match(/^160000 .*?\t(.*)/s)?.[1] ?? [],
    );
    if (submodules.length > 0) await git.run(["update-index", "--assume-unchanged", "--", ...submodules]);
    await git.run(["add", "--all"]);
    return git.run(["write-tree"]);
  }

  /** The tree of `commit` with `paths` as they are in `source`; a path that `source` lacks is removed. */
  async overlay(commit: string, source: string, paths: readonly string[]): Promise<string> {
    const env = { GIT_INDEX_FILE: this.path("index") };
    const wanted = new Set(paths);
    const removals = paths.map((path) => `0 ${"0".repeat(commit.length)}\t${path}`);
    const entries = splitOnNul(await this.git.run(["ls-tree", "-r", "-z", source]));
    const additions = entries.filter((entry) => wanted.has(entry.slice(entry.indexOf("\t") + 1)));
    const input = [...removals, ...additions].map((entry) => `${entry}\0`).join("");
    await this.git.run(["read-tree", commit], { env });
    await this.git.run(["update-index", "-z", "--index-info"], { env, input });
    return this.git.run(["write-tree"], { env });
  }

  /** The tree of `treeish` with new text in some files. A file keeps its mode. */
  async writeFiles(treeish: string, files: ReadonlyArray<[path: string, text: string]>): Promise<string> {
    const env = { GIT_INDEX_FILE: this.path("index") };
    await this.git.run(["read-tree", treeish], { env });
    for (const [path, input] of files) {
      const [mode] = (await this.git.run(["ls-tree", treeish, "--", path])).split(" ");
      const blob = await this.git.run(["hash-object", "-w", "--stdin"], { input });
      await this.git.run(["update-index", "--add", "--cacheinfo", mode || "100644", blob, path], { env });
    }
    return this.git.run(["write-tree"], { env });
  }

  commit({ tree, parents, message, author }: CommitRequest): Promise<string> {
    const args = ["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])];
    return this.git.run(args, { input: `${message}\n`, env: authorVariables(author) });
  }

  /** `head` merged into `target`; `head` itself when that is a fast-forward. */
  async merge(target: string, head: string, message: string, author?: GitIdentity): Promise<MergeResult> {
    if (await this.git.isAncestor(target, head)) return { commit: head };
    return this.#commitOnto(target, ["merge", "--no-edit", "--message", message, head], author);
  }

  /** Whether `commit` has all of `head`'s changes already, so that merging it would alter no file. */
  async contains(commit: string, head: string): Promise<boolean> {
    const merged = await this.merge(commit, head, "Compare");
    return "commit" in merged && (await this.git.changes(commit, merged.commit)).length === 0;
  }

  /** A commit on `target` that undoes what `commit` added to its first parent. */
  revert(target: string, commit: string, author?: GitIdentity): Promise<MergeResult> {
    return this.#commitOnto(target, ["revert", "--no-edit", "--mainline", "1", commit], author);
  }

  async #commitOnto(target: string, args: string[], author: GitIdentity | undefined): Promise<MergeResult> {
    const env = {
      ...WITHOUT_USER_CONFIG,
      ...authorVariables(author),
      GIT_OBJECT_DIRECTORY: join(this.git.dir, "objects"),
    };
    const git = new Git(await this.checkout(target), env);
    if ((await git.try(args)).ok) return { commit: await git.commit("HEAD") };
    return { conflicts: splitOnNul(await git.run(["diff", "-z", "--name-only", "--diff-filter=U"])) };
  }

  /** The commits from `base` to `head` as a git bundle, which any clone that has `base` can load. */
  async bundle(base: string, head: string): Promise<Uint8Array> {
    const file = this.path("bundle");
    await this.git.run(["update-ref", "refs/hearsay/patch", head]);
    await this.git.run(["bundle", "create", "--quiet", file, `${base}..refs/hearsay/patch`]);
    return readFile(file);
  }

  async load(bundle: Uint8Array): Promise<void> {
    const file = this.path("bundle");
    await writeFile(file, bundle);
    await this.git.run(["bundle", "unbundle", file]);
  }

  /** Copies `commit` into the project's object store, and changes no ref or file there. */
  async export(commit: string, project: Git): Promise<void> {
    await this.git.run(["update-ref", "refs/hearsay/export", commit]);
    const quietly = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];
    await project.run(["fetch", ...quietly, this.git.dir, "refs/hearsay/export"]);
  }
}

function authorVariables({ name, email }: GitIdentity = HEARSAY): NodeJS.ProcessEnv {
  return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
}
