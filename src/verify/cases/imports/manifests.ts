import { posix } from "node:path";
import { parse } from "jsonc-parser";

export type Json = Record<string, unknown>;

export interface Package {
  folder: string;
  manifest: Json;
}

const MAX_CONDITION_DEPTH = 16;

/** Parses JSON with comments. From a broken file it returns whatever can be read. */
export function parseManifest(content: Buffer | undefined): Json {
  try {
    return asObject(parse(content?.toString() ?? ""));
  } catch {
    return {};
  }
}

export function asObject(value: unknown): Json {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Json) : {};
}

/** Every string inside a value. It is not known which export condition applies, so all their targets count. */
export function collectStrings(value: unknown, depth = 0): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null || depth > MAX_CONDITION_DEPTH) return [];
  return Object.values(value).flatMap((child) => collectStrings(child, depth + 1));
}

/** What `paths`, `imports` or `exports` maps a name to: by its exact key, or else the longest prefix before a `*`. */
export function applyPathMap(map: Json, name: string): string[] {
  if (Object.hasOwn(map, name)) return collectStrings(map[name]);
  let best = { prefix: -1, targets: [] as string[] };
  for (const key of Object.keys(map)) {
    const star = key.indexOf("*");
    if (star <= best.prefix || name.length < key.length - 1) continue;
    if (!name.startsWith(key.slice(0, star)) || !name.endsWith(key.slice(star + 1))) continue;
    const middle = name.slice(star, name.length - (key.length - star - 1));
    best = { prefix: star, targets: collectStrings(map[key]).map((target) => target.split("*").join(middle)) };
  }
  return best.targets;
}

/** The paths that a package offers under a subpath such as "." or "./utils". */
export function listEntryPoints({ folder, manifest }: Package, subpath: string): string[] {
  const { exports, source, module, main, types } = manifest;
  const hasSubpaths = Object.keys(asObject(exports)).some((key) => key.startsWith("."));
  const exported = applyPathMap(hasSubpaths ? asObject(exports) : { ".": exports }, subpath);
  const declared = exported.length > 0 || subpath !== "." ? exported : collectStrings([source, module, main, types]);
  return (declared.length > 0 ? declared : [subpath]).map((entry) => posix.join(folder, entry));
}

/** "@acme/ui/button" is the package "@acme/ui" and its subpath "./button". */
export function splitSpecifier(specifier: string): [name: string, subpath: string] {
  const parts = specifier.split("/");
  const name = parts.splice(0, specifier.startsWith("@") ? 2 : 1).join("/");
  return [name, [".", ...parts].join("/")];
}
