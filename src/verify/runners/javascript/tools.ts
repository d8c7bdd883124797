import { jest } from "../jest/index.ts";
import { mocha } from "../mocha/index.ts";
import { nodeTest } from "../node/index.ts";
import { vitest } from "../vitest/index.ts";
import type { Tool } from "./tool.ts";

export const TOOLS: readonly Tool[] = [vitest, jest, mocha, nodeTest];
