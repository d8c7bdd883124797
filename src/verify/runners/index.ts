import { bunRunner } from "./bun/index.ts";
import { cargoRunner } from "./cargo/index.ts";
import { ctestRunner } from "./ctest/index.ts";
import { goRunner } from "./go/index.ts";
import {
  avaRunner,
  javascriptRunner,
  jestRunner,
  mochaRunner,
  nodeRunner,
  nodeTapRunner,
  tapeRunner,
  uvuRunner,
  vitestRunner,
} from "./javascript/index.ts";
import { junitRunner } from "./junit/index.ts";
import { pytestRunner } from "./pytest/index.ts";
import type { Runner } from "./runner.ts";
import { tapRunner } from "./tap/index.ts";

/** In the order in which detection tries them. */
export const ALL_RUNNERS: readonly Runner[] = [
  goRunner,
  cargoRunner,
  pytestRunner,
  vitestRunner,
  jestRunner,
  mochaRunner,
  avaRunner,
  tapeRunner,
  uvuRunner,
  nodeTapRunner,
  bunRunner,
  junitRunner,
  ctestRunner,
  tapRunner,
  nodeRunner,
  javascriptRunner,
];
