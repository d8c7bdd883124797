import { nodeRunner } from "./node/index.ts";
import { pytestRunner } from "./pytest/index.ts";
import type { Runner } from "./runner.ts";

/** In the order in which detection tries them. */
export const IMPLEMENTED_RUNNERS: readonly Runner[] = [pytestRunner, nodeRunner];
