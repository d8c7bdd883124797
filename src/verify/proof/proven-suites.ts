import type { Checks } from "../../core/config/config.ts";
import type { Proof } from "../../core/records/evidence.ts";
import type { Tree } from "../runners/runner.ts";
import { tapRunner } from "../runners/tap/index.ts";
import { findRunner } from "./detect.ts";
import { findSuiteConfigs } from "./discover.ts";
import { subtree } from "./in-folder.ts";
import type { SuiteConfig } from "./suite-config.ts";

/** A proof with no `claim` was stored by a release that read these tools' TAP output, which names tests differently. */
const ONCE_READ_AS_TAP = ["ava", "tape", "uvu", "node-tap"];

/** The suites of a later commit, each with a runner that names tests as a stored proof does. */
export async function findSuitesForProof(tree: Tree, checks: Checks, proof: Proof): Promise<SuiteConfig[]> {
  const configs = await findSuiteConfigs(tree, checks, proof.test_files);
  if (proof.claim) return configs;
  return Promise.all(
    configs.map(async (config) => {
      const found = config.runner ? undefined : await findRunner(tree, config);
      if (!found || !ONCE_READ_AS_TAP.includes(found.runner.name)) return config;
      const printsTap = await tapRunner.detect(subtree(tree, config.cwd), found.command);
      return printsTap ? { ...config, runner: "tap" } : config;
    }),
  );
}
