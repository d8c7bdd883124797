import { posix } from "node:path";
import type { FileSource } from "../source.ts";
import { readLayout } from "./layout.ts";
import { createResolver } from "./resolve.ts";
import { specifiersIn } from "./specifiers.ts";

const SCRIPT = /\.([cm]?[jt]s|[jt]sx|vue|svelte)$/;
const ASSET = /\.(json[5c]?|css|s[ac]ss|less|styl|svg|png|jpe?g|gif|webp|avif|wasm|node|graphql|gql|html|mdx)$/;
const INSTALLED = /(^|\/)node_modules\//;

interface Module {
  path: string;
  importers: Module[];
  /** The start of the latest walk that came by, which spares each walk a set of its own. */
  reachedFrom?: Module;
}

/**
 * For each changed path, the JavaScript and TypeScript files that import it, directly or through others, nearest
 * first. `files` is every path of the project; a changed path need not be among them.
 */
export async function importersOf(
  source: FileSource,
  files: readonly string[],
  changed: readonly string[],
): Promise<Map<string, string[]>> {
  const isImportable = (path: string): boolean => SCRIPT.test(path) || ASSET.test(path);
  const modules = changed.some(isImportable) ? await readGraph(source, files, changed) : undefined;
  return new Map([...new Set(changed)].map((path) => [path, walkUp(modules?.get(path))]));
}

async function readGraph(
  source: FileSource,
  files: readonly string[],
  changed: readonly string[],
): Promise<Map<string, Module>> {
  const modules = new Map<string, Module>();
  const own = files.filter((path) => !INSTALLED.test(path));
  const scripts = own.filter((path) => SCRIPT.test(path)).sort();
  if (scripts.length === 0) return modules;

  const [layout, contents] = await Promise.all([readLayout(source, own), source.read(scripts)]);
  const present = new Set(own);
  for (const [index, path] of scripts.entries()) if (!contents[index]) present.delete(path);
  const deleted = changed.filter((path) => !present.has(path));
  const resolve = createResolver(layout, present, deleted);

  const moduleAt = (path: string): Module => {
    const module = modules.get(path) ?? { path, importers: [] };
    modules.set(path, module);
    return module;
  };
  for (const [index, path] of scripts.entries()) {
    const folder = posix.dirname(path);
    const importer = moduleAt(path);
    for (const specifier of specifiersIn(path, contents[index]?.toString() ?? ""))
      for (const target of resolve(folder, specifier)) moduleAt(target).importers.push(importer);
  }
  return modules;
}

function walkUp(start: Module | undefined): string[] {
  if (!start) return [];
  start.reachedFrom = start;
  const reached = [start];
  for (const { importers } of reached) {
    for (const importer of importers) {
      if (importer.reachedFrom === start) continue;
      importer.reachedFrom = start;
      reached.push(importer);
    }
  }
  return reached.slice(1).map(({ path }) => path);
}
