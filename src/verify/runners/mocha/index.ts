import { COVERAGE_CONFIG, COVERAGE_KEYS } from "../javascript/coverage-config.ts";
import type { Tool } from "../javascript/tool.ts";

const CONFIG = /(^|\/)(\.mocharc\.\w+|mocha\.opts)$/;

export const mocha: Tool = {
  name: "mocha",
  defaultCommand: "npx --no-install mocha",
  program: /(^|\/)_?mocha(\.js)?$/,
  manifestKeys: ["mocha", ...COVERAGE_KEYS],
  isConfig: (path) => CONFIG.test(path) || COVERAGE_CONFIG.test(path),
};
