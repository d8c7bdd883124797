import { ava } from "../ava/index.ts";
import { bun } from "../bun/tool.ts";
import { jest } from "../jest/index.ts";
import { mocha } from "../mocha/index.ts";
import { nodeTest } from "../node/index.ts";
import { nodeTap } from "../node-tap/index.ts";
import { tape } from "../tape/index.ts";
import { uvu } from "../uvu/index.ts";
import { vitest } from "../vitest/index.ts";
import type { Tool } from "./tool.ts";

export const TOOLS: readonly Tool[] = [vitest, jest, mocha, ava, tape, uvu, nodeTap, bun, nodeTest];
