import { join, posix } from "node:path";
import { prepareLauncher } from "../compiled/launcher.ts";
import { expandCommand, findChangedPrograms } from "../expand-command.ts";
import type { PatchFiles, Runner, Tree } from "../runner.ts";
import { graftTests } from "./graft.ts";
import { isTestPath, sharesBuild } from "./paths.ts";
import { readReport } from "./report.ts";

const RUNS_CARGO_TEST = /\b(cargo|CARGO[)}]?)"? +([+-]\S+ +)?(test|t)\b/;
const RUNNER_CONFIG = /(^|\/)(\.cargo\/config(\.toml)?|rust-toolchain(\.toml)?)$/;
const TEST_SETTING =
  /^(profile\.|(package\.(build|autotests)|workspace\.(default-members|exclude)|(lib|bin|test|example)\.(harness|test|doctest))=)/;
const OTHER_MANIFESTS = ["package.json", "pyproject.toml"];

const OUTPUT_SETTINGS = {
  CARGO_TERM_COLOR: "never",
  CARGO_TERM_QUIET: "false",
  CARGO_TERM_VERBOSE: "false",
  RUST_BACKTRACE: "0",
  RUST_TEST_NOCAPTURE: "0",
};

export const cargoRunner: Runner = {
  name: "cargo",
  toolchain: "rust",
  defaultCommand: "cargo test --workspace",
  detect,
  // A folder that set-up made outlives each run, so dependencies are compiled once for a checkout.
  detectSetup: async () => "cargo fetch && mkdir -p target",
  isTestPath,
  sharesBuild,
  mixesTests: (path) => path.endsWith(".rs"),
  graftTests,
  async setupChanges(patch) {
    const found = await findChangedPrograms(patch);
    for (const path of patch.changed) if (await changesBuild(path, patch)) found.push(path);
    return found;
  },
  prepare(request) {
    const { root, only } = request;
    // Cargo goes by file times, so two checkouts that shared a target folder would run each other's programs.
    const target = join(root, "target");
    const env = { ...request.env, ...OUTPUT_SETTINGS, CARGO_TARGET_DIR: target, CARGO_BUILD_BUILD_DIR: target };
    return prepareLauncher("cargo", { ...request, env }, { only: only?.map((file) => join(root, file)) });
  },
  parse: readReport,
};

async function detect(tree: Tree, configured?: string): Promise<string | undefined> {
  if (configured) return RUNS_CARGO_TEST.test(await expandCommand(tree, configured)) ? configured : undefined;
  // A native module of another language is usually tested from there.
  const hasOtherManifest = OTHER_MANIFESTS.some((name) => tree.paths.has(name));
  const hasOwnTests = [...tree.paths].some((path) => path.endsWith(".rs") && isTestPath(path));
  return tree.paths.has("Cargo.toml") && (!hasOtherManifest || hasOwnTests) ? cargoRunner.defaultCommand : undefined;
}

async function changesBuild(path: string, { base, head }: PatchFiles): Promise<boolean> {
  const { dir, base: name } = posix.parse(path);
  const manifest = posix.join(dir, "Cargo.toml");
  if (RUNNER_CONFIG.test(path)) return true;
  if (name === "build.rs") return head.paths.has(manifest);
  if (name !== "Cargo.toml" && !name.endsWith(".rs")) return false;
  if (!base.paths.has(manifest)) return false;
  const before = testSettings(await base.read(manifest));
  if (path !== manifest) return before.includes(`package.build=${name}`);
  return before.join() !== testSettings(await head.read(manifest)).join();
}

/** The lines of a manifest that decide which tests are built and how, each as `table.key=value`. */
function testSettings(manifest = ""): string[] {
  const settings: string[] = [];
  let table = "";
  for (const line of manifest.split("\n").map((text) => text.replace(/#.*|[\s"']/g, ""))) {
    if (line.startsWith("[")) table = `${line.replace(/[[\]]/g, "")}.`;
    else if (line && TEST_SETTING.test(table + line)) settings.push(table + line);
  }
  return settings;
}
