import { cargoRunner } from "./cargo/index.ts";
import { goRunner } from "./go/index.ts";
import { jestRunner } from "./jest/index.ts";
import { junitRunner } from "./junit/index.ts";
import { mochaRunner } from "./mocha/index.ts";
import { nodeRunner } from "./node/index.ts";
import { pytestRunner } from "./pytest/index.ts";
import type { Runner } from "./runner.ts";
import { tapRunner } from "./tap/index.ts";
import { vitestRunner } from "./vitest/index.ts";

/** In the order in which detection tries them. */
export const ALL_RUNNERS: readonly Runner[] = [
  goRunner,
  cargoRunner,
  pytestRunner,
  vitestRunner,
  jestRunner,
  mochaRunner,
  junitRunner,
  tapRunner,
  nodeRunner,
];
