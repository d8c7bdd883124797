import semver from "semver";
import { z } from "zod";
import { readManifest } from "../npm.ts";
import type { Tree } from "../runner.ts";

const Name = z.enum(["npm", "pnpm", "yarn", "bun"]);
type Name = z.infer<typeof Name>;
const Versions = z.record(z.string(), z.unknown()).catch({});
const DevEngine = z.object({ name: Name, version: z.string().optional() });
const DevEngines = z.object({ packageManager: z.union([DevEngine, z.array(DevEngine)]) });

/** In the order in which they count, where a project has several and names no manager. */
export const NODE_LOCKFILES = new Map<string, Name>([
  ["package-lock.json", "npm"],
  ["npm-shrinkwrap.json", "npm"],
  ["pnpm-lock.yaml", "pnpm"],
  ["yarn.lock", "yarn"],
  ["bun.lock", "bun"],
  ["bun.lockb", "bun"],
]);
/** These fail with ERR_INVALID_THIS from Node 20 on. */
const BROKEN_PNPM = "<7.33.0 || >=8.0.0 <8.3.1";

export interface PackageManager {
  name: Name;
  /** Yarn 2 and later, which shares little but its name with Yarn 1. */
  isBerry: boolean;
  /** The registry's package that holds the program, such as `pnpm@10.28.0`. Undefined for the machine's own npm. */
  spec: string | undefined;
  lockfile: string | undefined;
  /** The program that runs package scripts: npm, which starts fastest, unless the project cannot do with it. */
  runsScripts: Name;
}

/** The package manager that the project at the tree's root names, or else the one that wrote its lockfile. */
export async function detectManager(tree: Tree): Promise<PackageManager> {
  const manifest = await readManifest(tree);
  const [, pinnedName, pinned] = String(manifest.packageManager).match(/^\^?(\w+)@([^+]*)/) ?? [];
  const [devEngine] = [DevEngines.safeParse(manifest.devEngines).data?.packageManager ?? []].flat();
  const lockfiles = [...NODE_LOCKFILES].filter(([file]) => tree.paths.has(file));
  const name =
    Name.safeParse(pinnedName).data ??
    devEngine?.name ??
    (tree.paths.has("pnpm-workspace.yaml") ? "pnpm" : (lockfiles[0]?.[1] ?? "npm"));
  const lockfile = lockfiles.find(([, owner]) => owner === name)?.[0];
  const named = [pinned, devEngine?.version, Versions.parse(manifest.volta)[name]].find(isRange);
  const engine = [Versions.parse(manifest.engines)[name]].find(isRange);
  const lock = lockfile && ["pnpm", "yarn"].includes(name) ? ((await tree.read(lockfile)) ?? "") : "";

  const found = { name, lockfile, isBerry: false, runsScripts: devEngine ? name : "npm" };
  if (name === "npm") return { ...found, spec: named && `npm@${named}` };
  if (name === "bun") return { ...found, spec: `bun@${named ?? 1}` };
  if (name === "pnpm") return { ...found, spec: `pnpm@${choosePnpm(lock, named, engine)}` };
  const version = named ?? yarnOfLockfile(lock);
  if (semver.intersects(version, "<2")) return { ...found, spec: `yarn@${version}` };
  // Yarn 1 hands over to a release that is committed, and the registry lacks many of those.
  const isCommitted = /^yarnPath:/m.test((await tree.read(".yarnrc.yml")) ?? "");
  const spec = isCommitted ? "yarn@1" : `@yarnpkg/cli-dist@${semver.subset(version, "2") ? 2 : version}`;
  return { ...found, spec, isBerry: true, runsScripts: "yarn" };
}

/** It has to be a range, so that the project's text cannot make the spec a URL or a path. */
export function isRange(text: unknown): text is string {
  return typeof text === "string" && text.trim() !== "" && semver.validRange(text) !== null;
}

function choosePnpm(lock: string, named: string | undefined, engine = "*"): string {
  if (named) return semver.satisfies(named, BROKEN_PNPM) ? String(Math.max(7, semver.major(named))) : named;
  const format = Number(lock.match(/^lockfileVersion: ['"]?(\d+)/m)?.[1] ?? 9);
  const majors = format < 6 ? ["7"] : format < 9 ? ["8"] : ["10", "9"];
  return majors.find((major) => semver.intersects(major, engine)) ?? engine;
}

function yarnOfLockfile(lock: string): string {
  const format = Number(lock.match(/^__metadata:\s+version: (\d+)/m)?.[1] ?? 0);
  if (format === 0) return "1";
  return format < 5 ? "2" : format < 7 ? "3" : "4";
}
