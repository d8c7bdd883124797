import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Forge } from "../../../core/ports/forge.ts";
import { Revisions } from "../../../system/checkout/revisions.ts";
import { Git, splitOnNul } from "../../../system/git/git.ts";
import { STORE_REFS } from "./refs.ts";
import { PUSH_FLAGS, runRemote } from "./remote.ts";

type Name = keyof typeof STORE_REFS;

/** The commit of each ref, or "" where there is no such ref. */
export type Heads = Record<Name, string>;

const AUTHOR = { name: "Hearsay", email: "hearsay@localhost" };

/** The two refs on a forge, reached through a scratch repository so that nothing piles up in the user's own. */
export class StoreRefs {
  readonly #git: Git;
  readonly #forge: Forge;
  /** The id of each content that the scratch repository has. */
  readonly #blobs = new WeakMap<Buffer, string>();

  private constructor(git: Git, forge: Forge) {
    this.#git = git;
    this.#forge = forge;
  }

  static async create(folder: string, forge: Forge, clone: Git): Promise<StoreRefs> {
    const hash = (await clone.ask(["rev-parse", "--show-object-format"])) ?? "sha1";
    const dir = join(folder, "refs.git");
    await new Git(folder).run(["init", "--quiet", "--bare", "--template=", `--object-format=${hash}`, dir]);
    const identity = ["AUTHOR", "COMMITTER"].flatMap((role) => [
      [`GIT_${role}_NAME`, AUTHOR.name],
      [`GIT_${role}_EMAIL`, AUTHOR.email],
    ]);
    return new StoreRefs(new Git(dir, { GIT_DIR: dir, ...Object.fromEntries(identity) }), forge);
  }

  /** Brings the named refs here. It asks by pattern, for which a missing ref is no error, so any error is a real one. */
  async fetch(...names: Name[]): Promise<Heads> {
    const patterns = names.map((name) => `+${STORE_REFS[name]}*:${STORE_REFS[name]}*`);
    await runRemote(this.#git, this.#forge, ["fetch", "--quiet", "--no-tags", "--no-auto-gc", "--prune"], patterns);
    return parseHeads(await this.#git.run(["for-each-ref", "--format=%(objectname)%09%(refname)"]));
  }

  async remoteHeads(): Promise<Heads> {
    return parseHeads(await runRemote(this.#git, this.#forge, ["ls-remote"], Object.values(STORE_REFS)));
  }

  /** Sets all the refs in `to` or none, provided that each is still at its commit in `from`. */
  async swap(from: Heads, to: Partial<Heads>): Promise<void> {
    // A commit with no parent is sent whole, unless the repository is shallow. Then git leaves out the old files.
    if (from.store) await writeFile(join(this.#git.dir, "shallow"), `${from.store}\n`);
    const names = Object.keys(to) as Name[];
    const leases = names.map((name) => `--force-with-lease=${STORE_REFS[name]}:${from[name]}`);
    const moves = names.map((name) => `${to[name]}:${STORE_REFS[name]}`);
    await runRemote(this.#git, this.#forge, ["push", ...PUSH_FLAGS, "--atomic", ...leases], moves);
  }

  /** Makes a commit with no parent. */
  async commit(message: string, files: ReadonlyMap<string, Buffer> = new Map()): Promise<string> {
    await this.#store([...files.values()].filter((content) => !this.#blobs.has(content)));
    const entries = [...files].map(([name, content]) => `100644 blob ${this.#blobs.get(content)}\t${name}\n`);
    const tree = await this.#git.run(["mktree"], { input: entries.join("") });
    return this.#git.run(["commit-tree", "--no-gpg-sign", "-m", message, tree]);
  }

  async #store(contents: Buffer[]): Promise<void> {
    if (contents.length === 0) return;
    const commands = contents.flatMap((content) => [
      Buffer.from(`blob\nmark :1\ndata ${content.length}\n`),
      content,
      Buffer.from("\nget-mark :1\n"),
    ]);
    // Encrypted files neither shrink nor resemble each other.
    const command = ["-c", "core.compression=0", "fast-import", "--quiet", "--depth=0"];
    const ids = (await this.#git.run(command, { input: Buffer.concat(commands) })).split("\n");
    for (const [at, content] of contents.entries()) this.#blobs.set(content, ids[at] ?? "");
  }

  async files(commit: string): Promise<Map<string, Buffer>> {
    const names = splitOnNul(await this.#git.run(["ls-tree", "-z", "--name-only", commit]));
    const objects = await new Revisions(this.#git).read(...names.map((name) => `${commit}:${name}`));
    const files = new Map<string, Buffer>();
    for (const [at, name] of names.entries()) {
      const object = objects[at];
      if (object?.type !== "blob") continue;
      this.#blobs.set(object.content, object.id);
      files.set(name, object.content);
    }
    return files;
  }

  message(commit: string): Promise<string> {
    return this.#git.run(["show", "--no-patch", "--no-show-signature", "--format=%s", commit]);
  }
}

function parseHeads(listing: string): Heads {
  const lines = listing.split("\n");
  const commitOf = (ref: string): string => lines.find((line) => line.endsWith(`\t${ref}`))?.split("\t")[0] ?? "";
  return { store: commitOf(STORE_REFS.store), lock: commitOf(STORE_REFS.lock) };
}
