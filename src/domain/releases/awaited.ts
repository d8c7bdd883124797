import { posix } from "node:path";
import { listVersionTags } from "../../adapters/forges/git/tags.ts";
import type { Config } from "../../core/config/config.ts";
import { groupBy } from "../../core/lists.ts";
import type { Git } from "../../system/git/git.ts";
import { fileRole } from "../../verify/file-role.ts";
import { foldersUpFrom, type Layout, listDependents, type Package, ROOT, readLayout } from "./packages.ts";
import { patternTest, type Series, sortIntoSeries } from "./series.ts";

/** A part of a fix is released once any one of these series has it. */
export type Awaited = Series[];

interface Repository {
  layout: Layout;
  series: Map<string, Series>;
  matches: (tag: string) => boolean;
  /** The folders that the last release before the fix had. */
  released: Set<string>;
}

interface Route {
  awaited: Awaited;
  /** The file is part of a published package. Otherwise it matters only if the fix touches no such file. */
  isPublished: boolean;
}

/** What stands between a package's name and its version. */
const JOINTS = ["@", "/v", "-v", "-", "==", "@v", "/", "_v"];

/**
 * The releases that a fix to `files` needs, with the most changed package's first. The answer is empty if the repository
 * is released as a whole, so that any release will do. `commit` is where the packages are looked up.
 */
export async function findAwaited(git: Git, config: Config, commit: string, files: string[]): Promise<Awaited[]> {
  const tags = await listVersionTags(git, config);
  const matches = patternTest(config);
  const hasOnlyRootTags = tags.every(({ version }) => version.name === "");
  if (hasOnlyRootTags && ["v1.0.0", "1.0.0", ...tags.map(({ tag }) => tag)].some(matches)) return [];
  if (!(await git.findCommit(commit))) return [];

  const layout = await readLayout(git, commit);
  const last = (await listVersionTags(git, config, [`--no-contains=${commit}`])).findLast(({ tag }) => matches(tag));
  const released = new Set((last ? await git.listFiles(last.commit) : []).map(posix.dirname));
  const repository = { layout, series: sortIntoSeries(config, layout, tags), matches, released };
  const byFolder = groupBy(productFiles(files), posix.dirname);
  const routes = [...byFolder].flatMap(([folder, within]) => {
    const route = findRoute(repository, folder);
    return route ? within.map(() => route) : [];
  });
  const counted = routes.filter(({ awaited }) => awaited.some(({ isCounted }) => isCounted));
  const published = counted.filter(({ isPublished }) => isPublished);
  const needed = [published, counted].find((some) => some.length > 0) ?? routes;
  const alike = groupBy(needed, ({ awaited }) => awaited.map(({ folder }) => folder).join("\0"));
  return [...alike.values()].sort((a, b) => b.length - a.length).flatMap(([first]) => (first ? [first.awaited] : []));
}

/** A fix's tests, changelog and lock file often lie in other packages than the one that it mends. */
function productFiles(files: string[]): string[] {
  const other = files.filter((path) => fileRole(path) === "other");
  // Styles and templates are a product's too.
  const source = [...files.filter((path) => fileRole(path) === "source"), ...other.filter(isInSourceFolder)];
  return [source, other].find((some) => some.length > 0) ?? files;
}

function isInSourceFolder(path: string): boolean {
  return /(^|\/)(src|lib)\//.test(path);
}

/** How the files in `folder` reach users. Undefined if nothing says, as before the first tag. */
function findRoute(repository: Repository, folder: string): Route | undefined {
  const owner = findOwner(repository.layout, folder);
  const own = findOwnSeries(repository, folder, owner);
  const isPackage = owner !== undefined && !owner.isPrivate;
  if (own?.isCounted && !(owner && isOnlyCarried(repository, owner, own)))
    return { awaited: [own], isPublished: isPackage || own.folder !== ROOT };

  const counted = [...repository.series.values()].filter(({ isCounted }) => isCounted);
  if (counted.length === 0) return own && own.folder !== ROOT ? { awaited: [own], isPublished: false } : undefined;
  // Files outside every package, such as build settings, go into all of them.
  if (!owner || owner.folder === ROOT)
    return { awaited: own && (isPackage || own.folder !== ROOT) ? [own] : counted, isPublished: false };

  const carriers = listCarriers(repository, owner);
  if (carriers.length > 0) return { awaited: carriers, isPublished: false };
  const last = own?.folder === ROOT ? undefined : own;
  return { awaited: [last ?? firstSeries(repository, owner) ?? counted].flat(), isPublished: false };
}

/** The counted series of the packages that depend on `used`. */
function listCarriers(repository: Repository, used: Package): Series[] {
  const users = listDependents(repository.layout, used)
    .filter((user) => !user.isPrivate || repository.series.has(user.folder))
    .map((user) => findNearestSeries(repository, user.folder));
  return [...repository.series.values()].filter((series) => series.isCounted && users.includes(series));
}

/** A dependency that has been through a release without a tag is part of what uses it, and may never get one. */
function isOnlyCarried(repository: Repository, owner: Package, own: Series): boolean {
  if (own.tags.length > 0 || owner.isGoModule || owner.folder === ROOT) return false;
  return repository.released.has(owner.folder) && listCarriers(repository, owner).length > 0;
}

/** The nearest package. Of two manifests in one folder, the one that is published counts. */
function findOwner({ packages }: Layout, folder: string): Package | undefined {
  const [nearest] = foldersUpFrom(folder).flatMap((each) =>
    packages.filter((it) => it.folder === each).sort((a, b) => Number(a.isPrivate) - Number(b.isPrivate)),
  );
  return nearest;
}

function findNearestSeries({ series }: Repository, folder: string): Series | undefined {
  return foldersUpFrom(folder).flatMap((each) => series.get(each) ?? [])[0];
}

/** The series of the folder or of one around it. A published package that is in none awaits its first tag. */
function findOwnSeries(repository: Repository, folder: string, owner: Package | undefined): Series | undefined {
  const around = findNearestSeries(repository, folder);
  const nearest = around?.isRetired && owner && owner.folder !== ROOT ? undefined : around;
  if (!owner || owner.isPrivate || repository.series.has(owner.folder)) return nearest;
  // Go leaves a nested module out of the one around it. Where no module is tagged, they are parts of one program.
  const tagsModules = [...repository.series.values()].some((series) => series.folder !== ROOT && series.isCounted);
  const isInNearest = nearest && (nearest.isCounted || nearest.folder !== ROOT);
  const isApart = owner.isGoModule && owner.folder !== ROOT && tagsModules;
  const first = isInNearest && !isApart ? undefined : firstSeries(repository, owner);
  return first?.isCounted ? first : nearest;
}

/** The series that a package with no tag yet would start, spelt like its neighbours' tags. */
function firstSeries({ layout, series, matches }: Repository, own: Package): Series | undefined {
  const { folder, isGoModule } = own;
  const model = [...series.values()].find((each) => each.folder !== ROOT && each.isCounted)?.tags.at(-1)?.version;
  const usesFolder = model && folder !== ROOT && !layout.packages.some(({ name }) => name === model.name);
  const short = folder === ROOT ? undefined : posix.basename(folder);
  const name = usesFolder ? short : (own.name ?? short);
  if (!name) return undefined;
  const joints = model ? [model.prefix.slice(model.name.length), ...JOINTS] : JOINTS;
  const prefixes = isGoModule
    ? [folder === ROOT ? "v" : `${folder}/v`]
    : joints.map((joint) => (joint.startsWith("/") && folder !== ROOT ? folder : name) + joint);
  if (folder === ROOT) prefixes.unshift("v", "");
  const prefix = prefixes.find((each) => matches(`${each}1.0.0`));
  return { folder, prefix: prefix ?? prefixes[0] ?? "", tags: [], isCounted: prefix !== undefined };
}

/** Those of `tags` that belong to one of the awaited series. */
export function tagsOf(awaited: Awaited, tags: string[]): string[] {
  const own = new Set(awaited.flatMap((series) => series.tags.map(({ tag }) => tag)));
  return tags.filter((tag) => own.has(tag));
}
