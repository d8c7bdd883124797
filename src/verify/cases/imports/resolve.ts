import { posix } from "node:path";
import { append } from "../../../core/lists.ts";
import { type Aliases, type Layout, resolveConfigPath } from "./layout.ts";
import { applyPathMap, asObject, listEntryPoints, type Package, splitSpecifier } from "./manifests.ts";

/** The project's files that a specifier, written in a folder, may mean. */
export type Resolve = (folder: string, specifier: string) => readonly string[];

const OPTIONAL_EXTENSION = /(\.d)?\.([cm]?[jt]s|[jt]sx|json|vue|svelte)$/;
const COMPILED_EXTENSION = /\.([cm]?js|jsx)$/;
const BUILD_FOLDER = /^((dist|build|lib|out)\/)?((esm?|cjs|types)\/)?(src\/)?/;

/**
 * Resolves imports from a list of paths. A resolver such as oxc-resolver needs the files on disk, installed and built:
 * it cannot read a commit, find a deleted file, or follow a workspace package from its missing `dist` to its source.
 * An import of a deleted file leads both to that file and to whatever the import finds without it.
 */
export function createResolver(layout: Layout, present: ReadonlySet<string>, deleted: readonly string[]): Resolve {
  const known = new Set([...present, ...deleted]);
  const byStem = new Map<string, string[]>();
  for (const path of known) append(byStem, path.replace(OPTIONAL_EXTENSION, ""), path);

  function firstPresent(...choices: Array<() => readonly string[]>): string[] {
    const found: string[] = [];
    for (const choice of choices) {
      found.push(...choice());
      if (found.some((path) => present.has(path))) break;
    }
    return found;
  }

  function asFile(path: string): string[] {
    const compiled = COMPILED_EXTENSION.exec(path)?.[0];
    const stem = compiled ? path.slice(0, -compiled.length) : "";
    const typed = compiled ? [compiled.replace("j", "t"), ".tsx", ".d.ts"].map((extension) => stem + extension) : [];
    const named = [path, ...typed].filter((each) => known.has(each));
    return named.length > 0 ? named : (byStem.get(path) ?? []);
  }

  function asFileOrIndex(path: string): string[] {
    return firstPresent(
      () => asFile(path),
      () => byStem.get(posix.join(path, "index")) ?? [],
    );
  }

  /** Built files are seldom committed, so a path into the build also means its source. */
  function inPackage({ folder }: Package, path: string): string[] {
    const inner = posix.relative(`/${folder}`, `/${path}`).replace(BUILD_FOLDER, "").replace(OPTIONAL_EXTENSION, "");
    return firstPresent(
      () => asFileOrIndex(path),
      () => asFileOrIndex(posix.join(folder, "src", inner)),
      () => asFileOrIndex(posix.join(folder, inner)),
    );
  }

  function fromPackage(found: Package | undefined, subpath: string): string[] {
    return found ? listEntryPoints(found, subpath).flatMap((entry) => inPackage(found, entry)) : [];
  }

  function atPath(path: string): string[] {
    const folder = path.replace(/\/$/, "");
    return firstPresent(
      () => asFile(path),
      () => fromPackage(layout.packageIn.get(folder), "."),
      () => byStem.get(posix.join(folder, "index")) ?? [],
    );
  }

  function byAlias(aliases: Aliases, specifier: string): string[] {
    const { baseUrl, paths } = aliases;
    const targets = paths
      ? applyPathMap(paths.map, specifier).map((to) => resolveConfigPath(to, baseUrl ?? paths.folder, aliases))
      : [];
    if (baseUrl !== undefined) targets.push(posix.join(baseUrl, specifier));
    return firstPresent(...targets.map((target) => () => atPath(target)));
  }

  function byName(specifier: string): string[] {
    const [name, subpath] = splitSpecifier(specifier);
    return (layout.packagesNamed.get(name) ?? []).flatMap((found) => fromPackage(found, subpath));
  }

  function byImportsField(owner: Package | undefined, specifier: string): string[] {
    if (!owner) return [];
    return applyPathMap(asObject(owner.manifest.imports), specifier).flatMap((target) =>
      target.startsWith(".") ? inPackage(owner, posix.join(owner.folder, target)) : byName(target),
    );
  }

  function resolve(folder: string, specifier: string): string[] {
    if (/(^|\/)\.\.?$/.test(specifier)) return atPath(posix.join(folder, specifier, "/"));
    if (/^\.\.?\//.test(specifier)) return atPath(posix.join(folder, specifier));
    return firstPresent(
      () => (findInAncestors(layout.aliasesIn, folder) ?? []).flatMap((aliases) => byAlias(aliases, specifier)),
      () =>
        specifier.startsWith("#")
          ? byImportsField(findInAncestors(layout.packageIn, folder), specifier)
          : byName(specifier),
    );
  }

  const answers = new Map<string, string[]>();
  return (folder, specifier) => {
    const key = `${folder}\0${specifier}`;
    // Bundlers take a query, as in "./logo.svg?url".
    const answer = answers.get(key) ?? resolve(folder, specifier.replace(/\?.*/s, ""));
    answers.set(key, answer);
    return answer;
  };
}

function findInAncestors<Value>(byFolder: ReadonlyMap<string, Value>, folder: string): Value | undefined {
  const parent = posix.dirname(folder);
  return byFolder.get(folder) ?? (parent === folder ? undefined : findInAncestors(byFolder, parent));
}
