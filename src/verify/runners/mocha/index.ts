import { toolRunner } from "../javascript/tool.ts";
import type { Runner } from "../runner.ts";

const CONFIG = /(^|\/)(\.mocharc\.\w+|mocha\.opts|\.(nyc|c8)rc(\.\w+)?|nyc\.config\.[cm]?js)$/;

export const mochaRunner: Runner = toolRunner({
  name: "mocha",
  defaultCommand: "npx --no-install mocha",
  program: /(^|\/)_?mocha(\.js)?$/,
  manifestKeys: ["mocha", "nyc", "c8"],
  isConfig: (path) => CONFIG.test(path),
});
