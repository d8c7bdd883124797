import { COVERAGE_CONFIG, COVERAGE_KEYS } from "../javascript/coverage-config.ts";
import type { Tool } from "../javascript/tool.ts";

export const uvu: Tool = {
  name: "uvu",
  defaultCommand: "npx --no-install uvu",
  program: /(^|\/)uvu(\/bin\.js)?$/,
  manifestKeys: COVERAGE_KEYS,
  isConfig: (path) => COVERAGE_CONFIG.test(path),
  isTestScript: (text) => /["']uvu["']/.test(text),
};
