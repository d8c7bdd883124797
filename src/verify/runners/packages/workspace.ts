import { posix } from "node:path";
import picomatch from "picomatch";
import { z } from "zod";
import { parseYamlMap } from "../../../system/yaml.ts";
import { type Manifest, readManifest } from "../npm.ts";
import type { Tree } from "../runner.ts";

const Globs = z.array(z.string().min(1).max(300));
const Declaration = z.union([Globs, z.object({ packages: Globs }).transform(({ packages }) => packages)]).catch([]);
const Names = z.record(z.string(), z.unknown()).catch({});
const DEPENDENCY_KEYS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

/** A package of a workspace. */
export interface Member {
  folder: string;
  manifest: Manifest;
}

/** The folders of the packages that the workspace at the tree's root declares, apart from the root itself. */
export async function listMemberFolders(tree: Tree): Promise<string[]> {
  const declared = tree.paths.has("pnpm-workspace.yaml")
    ? parseYamlMap((await tree.read("pnpm-workspace.yaml")) ?? "")
    : (await readManifest(tree)).workspaces;
  const globs = Declaration.parse(declared);
  const matcher = (list: string[]): ((path: string) => boolean) =>
    picomatch(list.map((glob) => posix.join(glob, "package.json")));
  const isIncluded = matcher(globs.filter((glob) => !glob.startsWith("!")));
  const isExcluded = matcher(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  return [...tree.paths]
    .filter((path) => path.endsWith("/package.json") && !path.includes("node_modules/"))
    .filter((path) => isIncluded(path) && !isExcluded(path))
    .map(posix.dirname);
}

/** The workspace's packages, each after those that it depends on. */
export async function listMembers(tree: Tree): Promise<Member[]> {
  const members: Member[] = [];
  for (const folder of await listMemberFolders(tree))
    members.push({ folder, manifest: await readManifest(tree, `${folder}/package.json`) });
  return withDependencies(members, members);
}

/** The members that a manifest names. */
export function directDependencies(manifest: Manifest, members: readonly Member[]): Member[] {
  const names = new Set<unknown>(DEPENDENCY_KEYS.flatMap((key) => Object.keys(Names.parse(manifest[key]))));
  return members.filter((member) => names.has(member.manifest.name));
}

/** `wanted` and all the members that they depend on, dependencies first. A cycle is cut where it closes. */
export function withDependencies(wanted: readonly Member[], members: readonly Member[]): Member[] {
  const seen = new Set<Member>();
  const ordered: Member[] = [];
  function visit(member: Member): void {
    if (seen.has(member)) return;
    seen.add(member);
    directDependencies(member.manifest, members).forEach(visit);
    ordered.push(member);
  }
  wanted.forEach(visit);
  return ordered;
}

/** `a/b` gives `a/b`, `a` and `.`. */
export function foldersUpFrom(folder: string): string[] {
  const parent = posix.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}
