import type { Git } from "../git/git.ts";

export interface GitObject {
  /** `link` is a symbolic link that leads out of the commit, or to nothing in it. It has no id. */
  type: "commit" | "tree" | "blob" | "tag" | "link";
  id: string;
  content: Buffer;
}

const HEADER = /^(?:([0-9a-f]{40,64}) (commit|tree|blob|tag)|symlink|dangling|loop|notdir) (\d+)$/;

/** Looks up names such as `HEAD:./hearsay.yaml`, many in one call of git and each only once. Links are followed. */
export class Revisions {
  readonly git: Git;
  readonly #known = new Map<string, GitObject | undefined>();

  constructor(git: Git) {
    this.git = git;
  }

  /** An object for each name, or undefined where there is none. */
  async read(...names: string[]): Promise<Array<GitObject | undefined>> {
    const unknown = [...new Set(names)].filter((name) => !this.#known.has(name));
    if (unknown.length > 0) await this.#load(unknown);
    return names.map((name) => this.#known.get(name));
  }

  async #load(names: string[]): Promise<void> {
    const input = `${names.join("\n")}\n`;
    const output = await this.git.bytes(["cat-file", "--batch", "--follow-symlinks"], { input });
    let offset = 0;
    for (const name of names) {
      const start = output.indexOf("\n", offset) + 1;
      const [, id = "", type = "link", size] = output.toString("utf8", offset, start - 1).match(HEADER) ?? [];
      const end = start + Number(size ?? 0);
      const object = { id, type: type as GitObject["type"], content: output.subarray(start, end) };
      this.#known.set(name, size === undefined ? undefined : object);
      offset = size === undefined ? start : end + 1;
    }
  }
}

export function isSameObject(one: GitObject | undefined, other: GitObject | undefined): boolean {
  return one && other ? one.id === other.id && one.content.equals(other.content) : one === other;
}

/** The names in a tree object. Each entry is a mode, a space, the name, a zero byte and the id in binary. */
export function listTree({ id, content }: GitObject): string[] {
  const names: string[] = [];
  for (let offset = 0; offset < content.length; ) {
    const end = content.indexOf(0, offset);
    names.push(content.toString("utf8", content.indexOf(" ", offset) + 1, end));
    offset = end + 1 + id.length / 2;
  }
  return names;
}
