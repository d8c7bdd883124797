import { parseTag } from "../core/parse/versions.ts";
import type { Workbench } from "../system/git/workbench.ts";
import { POLICY_FOLDER } from "../system/policy.ts";
import { ALL_RUNNERS } from "./runners/index.ts";

export const INSTALL_CHECK = "release.install";

/** Files that say how to install and how to run tests, and hold none of the product's code. */
const SETTINGS = [
  /^(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-[\w-]+\.yaml|[jt]sconfig[\w.-]*\.json|.*\.lock)$/,
  /^(vitest|vite|jest|babel|playwright)\.(config|setup|workspace)\.\w+$/,
  /^(pyproject\.toml|setup\.cfg|(pytest|tox)\.ini|conftest\.py|requirements[\w.-]*\.txt)$/,
  /^(go\.(mod|sum|work)|Cargo\.toml|pom\.xml|Gemfile|Makefile|\.[\w.-]+)$/,
];

/** A published release, to be tested in place of the source that it was built from. */
export interface Artefact {
  /** The command that installs the release. It replaces every set-up command, which could build the source. */
  install: string;
  tag: string;
}

/** Anyone who can push a tag chooses its name, so it reaches the command only as variables. */
export function releaseVariables({ tag }: Artefact): NodeJS.ProcessEnv {
  const version = parseTag(tag);
  return { HEARSAY_TAG: tag, HEARSAY_PACKAGE: version?.name ?? "", HEARSAY_VERSION: version?.text ?? tag };
}

/**
 * Makes a copy of `commit` with only its tests, cases, settings and the files that the install command names. Every
 * other file is left out, so that a test cannot pass by loading the source in place of the installed release.
 */
export async function withoutSource(bench: Workbench, commit: string, { install }: Artefact): Promise<string> {
  const named = new Set(install.split(/[\s"';&|<>()=]+/).map((word) => word.replace(/^\.\//, "")));
  const isKept = (path: string): boolean =>
    named.has(path) ||
    path.startsWith(`${POLICY_FOLDER}/`) ||
    SETTINGS.some((name) => name.test(path.slice(path.lastIndexOf("/") + 1))) ||
    ALL_RUNNERS.some((runner) => runner.isTestPath(path));
  const kept = (await bench.git.listFiles(commit)).filter(isKept);
  const emptyTree = await bench.git.run(["mktree"], { input: "" });
  return bench.commit({
    tree: await bench.overlay(emptyTree, commit, kept),
    parents: [],
    message: `Tests of ${commit}`,
  });
}
