import { lstatSync, readlinkSync } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";

/** As many as Linux follows. */
const MAX_LINKS = 40;

export interface Route {
  real: string;
  /** Where each symbolic link on the way lies, itself as a real path. */
  links: string[];
}

/**
 * Follows an absolute path as the kernel does, or gives undefined if it leads nowhere. A sandbox has to show every link
 * on the way, such as `current` in `~/.local/bin/codex` → `current/bin/codex` → `releases/1.0/bin/codex`.
 */
export function followLinks(path: string): Route | undefined {
  const links: string[] = [];
  const ahead = path.split("/");
  let real = "/";
  try {
    while (ahead.length > 0) {
      const next = `${real}/${ahead.shift()}`;
      const isLink = lstatSync(next).isSymbolicLink();
      real = resolve(next);
      if (!isLink) continue;
      if (links.push(real) > MAX_LINKS) return undefined;
      const target = readlinkSync(real);
      ahead.unshift(...target.split("/"));
      real = isAbsolute(target) ? "/" : dirname(real);
    }
  } catch {
    return undefined;
  }
  return { real, links };
}

/** The real paths of those that exist, and the links that lead to them. */
export function followAll(paths: readonly string[]): { paths: string[]; links: string[] } {
  const routes = [...new Set(paths)].flatMap((path) => followLinks(path) ?? []);
  return {
    paths: [...new Set(routes.map(({ real }) => real))],
    links: [...new Set(routes.flatMap(({ links }) => links))],
  };
}
