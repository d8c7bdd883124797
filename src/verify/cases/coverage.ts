import picomatch from "picomatch";

interface Rule<Owner> {
  pattern: string;
  /** Text that every matching path has. Looking for it is far cheaper than compiling the glob. */
  literal: string;
  matcher?: (path: string) => boolean;
  owners: Owner[];
}

/**
 * Finds which owners, such as cases, have a pattern that matches a path. Patterns are indexed by their leading folder,
 * so `src/a/b.ts` is tested only against those under the root, `src` and `src/a`.
 */
export class Coverage<Owner> {
  readonly #byPattern = new Map<string, Rule<Owner>>();
  readonly #byFolder = new Map<string, Rule<Owner>[]>();

  /** A pattern is a glob, a file, or a folder. */
  add(owner: Owner, written: string): void {
    const pattern = written.replace(/^\.?\/|\/$/g, "") || "**";
    const known = this.#byPattern.get(pattern);
    if (known) {
      known.owners.push(owner);
      return;
    }
    const rule = { pattern, literal: longestLiteral(pattern), owners: [owner] };
    const folder = pattern.replace(/(^|\/)[^/]*[*?[{(!\\].*$/, "");
    const rules = this.#byFolder.get(folder) ?? [];
    rules.push(rule);
    this.#byFolder.set(folder, rules);
    this.#byPattern.set(pattern, rule);
  }

  ownersOf(path: string): Owner[] {
    const parts = path.split("/");
    const folders = ["", ...parts.map((_, index) => parts.slice(0, index + 1).join("/"))];
    const rules = folders.flatMap((folder) => this.#byFolder.get(folder) ?? []);
    return rules.filter((rule) => path.includes(rule.literal) && matches(rule, path)).flatMap(({ owners }) => owners);
  }
}

function longestLiteral(pattern: string): string {
  const runs = pattern.replace(/[{([].*[})\]]/, "*").split(/[*?/\\!+@]/);
  return runs.reduce((longest, run) => (run.length > longest.length ? run : longest));
}

function matches(rule: Rule<unknown>, path: string): boolean {
  // Route files such as `app/(shop)/[id].tsx` look like globs, and are often meant as they stand.
  if (`${path}/`.startsWith(`${rule.pattern.replace(/\/\*\*$/, "")}/`)) return true;
  rule.matcher ??= picomatch(rule.pattern, { dot: true, nonegate: true });
  return rule.matcher(path);
}
