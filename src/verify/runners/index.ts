import { cargoRunner } from "./cargo/index.ts";
import { goRunner } from "./go/index.ts";
import { junitRunner } from "./junit/index.ts";
import { nodeRunner } from "./node/index.ts";
import { pytestRunner } from "./pytest/index.ts";
import type { Runner } from "./runner.ts";
import { tapRunner } from "./tap/index.ts";

/** In the order in which detection tries them. */
export const IMPLEMENTED_RUNNERS: readonly Runner[] = [
  goRunner,
  cargoRunner,
  pytestRunner,
  junitRunner,
  tapRunner,
  nodeRunner,
];
