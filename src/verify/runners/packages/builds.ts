import { posix } from "node:path";
import { z } from "zod";
import { collectStrings, parseManifest } from "../../cases/imports/manifests.ts";
import { readManifest, scriptsReached, splitWords } from "../npm.ts";
import type { Tree } from "../runner.ts";
import { directDependencies, type Member, withDependencies } from "./workspace.ts";

const Task = z.object({ dependsOn: z.array(z.string().catch("")) }).catch({ dependsOn: [] });
const Tasks = z.record(z.string(), Task).catch({});
const BUILDS = /\b(build|compile|tsc|(code)?gen(erate)?)\b/;
/** A task may wait for these, but it does not need what they make. */
const CHECK = /^(test|lint|format|type-?check|check)/;

/** A script to run before a package's tests. */
export interface Build {
  folder: string;
  script: string;
}

export type BuildPlanner = (member: Member, task: string) => Build[];

/**
 * Finds what has to be built before a package's `task`, in order. The root's test script says so, or else Turborepo's
 * or Nx's config. With neither, it is the siblings whose entry points are not committed.
 */
export async function planBuilds(tree: Tree, members: readonly Member[]): Promise<BuildPlanner> {
  const reached = scriptsReached(["npm test"], await readManifest(tree));
  const rootScript = BUILDS.test(reached.get("pretest") ?? "") ? "pretest" : reached.has("build") && "build";
  if (rootScript) return () => [{ folder: ".", script: rootScript }];

  const turbo = parseManifest(Buffer.from((await tree.read("turbo.json")) ?? ""));
  const nx = parseManifest(Buffer.from((await tree.read("nx.json")) ?? ""));
  const tasks = new Map(Object.entries(Tasks.parse(turbo.tasks ?? turbo.pipeline ?? nx.targetDefaults)));
  const buildsAll = splitWords(reached.get("test") ?? "").includes("build");
  return (member, task) => {
    const declared = listPrerequisites(member, task, tasks, members);
    if (declared.length > 0) return declared;
    return withDependencies([member], members)
      .filter((each) => "build" in each.manifest.scripts && (buildsAll || (each !== member && isUnbuilt(each, tree))))
      .map(({ folder }) => ({ folder, script: "build" }));
  };
}

/** In `dependsOn`, `^build` is the task of each dependency, `ui#build` that of one package, and `build` its own. */
function listPrerequisites(
  start: Member,
  task: string,
  tasks: ReadonlyMap<string, z.infer<typeof Task>>,
  members: readonly Member[],
): Build[] {
  const seen = new Set<string>();
  const builds: Build[] = [];
  function visit(member: Member, script: string): void {
    const id = `${member.folder}#${script}`;
    if (seen.has(id)) return;
    seen.add(id);
    for (const entry of (tasks.get(`${member.manifest.name}#${script}`) ?? tasks.get(script))?.dependsOn ?? []) {
      const [, mark, name, needed = ""] = entry.match(/^(\^)?(?:(.*)#)?(.*)/) ?? [];
      const named = name ? members.filter(({ manifest }) => manifest.name === name) : [member];
      for (const owner of mark ? directDependencies(member.manifest, members) : named) visit(owner, needed);
    }
    const isBuild = script !== task && !CHECK.test(script) && Object.hasOwn(member.manifest.scripts, script);
    if (isBuild) builds.push({ folder: member.folder, script });
  }
  visit(start, task);
  return builds;
}

function isUnbuilt({ folder, manifest }: Member, { paths }: Tree): boolean {
  const entries = collectStrings([manifest.main, manifest.exports]).filter((entry) => /^[^*]*\.[cm]?js$/.test(entry));
  return entries.some((entry) => !paths.has(posix.join(folder, entry)));
}
