import picomatch from "picomatch";

interface Rule<Owner> {
  owner: Owner;
  pattern: string;
}

/**
 * Finds the owners of the patterns that match a path. Patterns are filed under the folder that they start in, so a
 * path meets only those of its own ancestors, and no others are even compiled.
 */
export class Coverage<Owner> {
  readonly #byFolder = new Map<string, Rule<Owner>[]>();
  readonly #matchers = new Map<string, (path: string) => boolean>();

  /** A pattern is a glob, a file, or a folder. */
  add(owner: Owner, written: string): void {
    const pattern = written.replace(/^\.?\/|\/$/g, "") || "**";
    const folder = pattern.replace(/(^|\/)[^/]*[*?[{(!\\].*$/, "");
    const rules = this.#byFolder.get(folder) ?? [];
    rules.push({ owner, pattern });
    this.#byFolder.set(folder, rules);
  }

  ownersOf(path: string): Owner[] {
    const parts = path.split("/");
    const folders = ["", ...parts.map((_, index) => parts.slice(0, index + 1).join("/"))];
    const rules = folders.flatMap((folder) => this.#byFolder.get(folder) ?? []);
    return rules.filter(({ pattern }) => this.#matches(pattern, path)).map(({ owner }) => owner);
  }

  #matches(pattern: string, path: string): boolean {
    // Route files such as `app/(shop)/[id].tsx` look like globs, and are often meant as they stand.
    if (`${path}/`.startsWith(`${pattern.replace(/\/\*\*$/, "")}/`)) return true;
    const matcher = this.#matchers.get(pattern) ?? picomatch(pattern, { dot: true, nonegate: true });
    this.#matchers.set(pattern, matcher);
    return matcher(path);
  }
}
