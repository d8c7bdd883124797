import { COVERAGE_CONFIG, COVERAGE_KEYS } from "../javascript/coverage-config.ts";
import type { Tool } from "../javascript/tool.ts";

const CONFIG = /(^|\/)ava\.config\.[cm]?js$/;

export const ava: Tool = {
  name: "ava",
  defaultCommand: "npx --no-install ava",
  program: /(^|\/)ava$/,
  manifestKeys: ["ava", ...COVERAGE_KEYS],
  isConfig: (path) => CONFIG.test(path) || COVERAGE_CONFIG.test(path),
};
