import { posix } from "node:path";
import type { FileSource } from "../source.ts";
import { readLayout } from "./layout.ts";
import { createResolver } from "./resolve.ts";
import { findSpecifiers } from "./specifiers.ts";

const SCRIPT = /\.([cm]?[jt]s|[jt]sx|vue|svelte)$/;
const ASSET = /\.(json[5c]?|css|s[ac]ss|less|styl|svg|png|jpe?g|gif|webp|avif|wasm|node|graphql|gql|html|mdx)$/;
const INSTALLED = /(^|\/)node_modules\//;

interface Module {
  path: string;
  importers: Module[];
  /** Marks the module as visited by the search that started there, so that a search needs no set of its own. */
  reachedFrom?: Module;
}

/**
 * For each changed path, the JavaScript and TypeScript files that import it, directly or through others, nearest
 * first. `files` is every path of the project; a changed path need not be among them.
 */
export async function findImporters(
  source: FileSource,
  files: readonly string[],
  changed: readonly string[],
): Promise<Map<string, string[]>> {
  const isImportable = (path: string): boolean => SCRIPT.test(path) || ASSET.test(path);
  const modules = changed.some(isImportable) ? await readGraph(source, files, changed) : undefined;
  return new Map([...new Set(changed)].map((path) => [path, listTransitiveImporters(modules?.get(path))]));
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
    for (const specifier of findSpecifiers(path, contents[index]?.toString() ?? ""))
      for (const target of resolve(folder, specifier)) moduleAt(target).importers.push(importer);
  }
  return modules;
}

function listTransitiveImporters(start: Module | undefined): string[] {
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
