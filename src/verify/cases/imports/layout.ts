import { posix } from "node:path";
import { append } from "../../../core/lists.ts";
import type { FileSource } from "../source.ts";
import {
  asObject,
  collectStrings,
  type Json,
  listEntryPoints,
  type Package,
  parseManifest,
  splitSpecifier,
} from "./manifests.ts";

/** What one tsconfig or jsconfig, with all that it extends, says about bare specifiers. */
export interface Aliases {
  folder: string;
  baseUrl?: string;
  paths?: { folder: string; map: Json };
}

/** What the project's manifests say about where imports lead. */
export interface Layout {
  packageIn: Map<string, Package>;
  packagesNamed: Map<string, Package[]>;
  /** A folder may hold several, such as tsconfig.app.json and tsconfig.node.json. */
  aliasesIn: Map<string, Aliases[]>;
}

const PACKAGE = /(^|\/)package\.json$/;
const CONFIG = /(^|\/)[tj]sconfig(\.[^/]+)?\.json$/;

export async function readLayout(source: FileSource, files: readonly string[]): Promise<Layout> {
  const layout: Layout = { packageIn: new Map(), packagesNamed: new Map(), aliasesIn: new Map() };
  const packages = files.filter((path) => PACKAGE.test(path));
  for (const [path, manifest] of await readManifests(source, packages)) {
    const found = { folder: posix.dirname(path), manifest };
    layout.packageIn.set(found.folder, found);
    if (typeof manifest.name === "string") append(layout.packagesNamed, manifest.name, found);
  }

  const roots = files.filter((path) => CONFIG.test(path));
  const configs = new Map<string, Config>();
  for (let wanted = roots; wanted.length > 0; ) {
    for (const [path, json] of await readManifests(source, wanted))
      configs.set(path, { options: asObject(json.compilerOptions), parents: listExtendedConfigs(path, json, layout) });
    wanted = [...configs.values()].flatMap(({ parents }) => parents).filter((path) => !configs.has(path));
  }
  for (const path of roots) append(layout.aliasesIn, posix.dirname(path), collectAliases(path, configs));
  return layout;
}

/** A path in a config is relative to `folder`, unless it names the folder of the config that inherits it. */
export function resolveConfigPath(path: string, folder: string, aliases: Aliases): string {
  const rest = path.replace(/^\$\{configDir\}/, "");
  return posix.join(rest === path ? folder : aliases.folder, rest);
}

interface Config {
  options: Json;
  parents: string[];
}

async function readManifests(source: FileSource, paths: readonly string[]): Promise<Array<[string, Json]>> {
  const contents = await source.read(paths);
  return paths.map((path, index) => [path, parseManifest(contents[index])]);
}

function listExtendedConfigs(path: string, config: Json, { packagesNamed }: Layout): string[] {
  return collectStrings(config.extends)
    .flatMap((parent) => {
      if (parent.startsWith(".")) return posix.join(posix.dirname(path), parent);
      const [name, subpath] = splitSpecifier(parent);
      return (packagesNamed.get(name) ?? []).flatMap((found) => listEntryPoints(found, subpath));
    })
    .flatMap((parent) => (parent.endsWith(".json") ? parent : [`${parent}.json`, posix.join(parent, "tsconfig.json")]))
    .filter((parent) => !parent.startsWith("../") && !parent.includes("\0"));
}

/** A config outranks what it extends, and a later parent an earlier one. */
function collectAliases(root: string, configs: ReadonlyMap<string, Config>): Aliases {
  const aliases: Aliases = { folder: posix.dirname(root) };
  const seen = new Set<string>();
  const pending = [root];
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    const config = configs.get(path);
    if (!config || seen.has(path)) continue;
    seen.add(path);
    const { baseUrl, paths } = config.options;
    const folder = posix.dirname(path);
    if (typeof baseUrl === "string") aliases.baseUrl ??= resolveConfigPath(baseUrl, folder, aliases);
    if (paths) aliases.paths ??= { folder, map: asObject(paths) };
    pending.push(...config.parents);
  }
  return aliases;
}
