import { COVERAGE_CONFIG, COVERAGE_KEYS } from "../javascript/coverage-config.ts";
import type { Tool } from "../javascript/tool.ts";

export const nodeTap: Tool = {
  name: "tap",
  defaultCommand: "npx --no-install tap",
  program: /(^|\/)tap$/,
  manifestKeys: ["tap", ...COVERAGE_KEYS],
  isConfig: (path) => /(^|\/)\.taprc$/.test(path) || COVERAGE_CONFIG.test(path),
};
