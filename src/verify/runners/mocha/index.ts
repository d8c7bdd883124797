import type { Tool } from "../javascript/tool.ts";

const CONFIG = /(^|\/)(\.mocharc\.\w+|mocha\.opts|\.(nyc|c8)rc(\.\w+)?|nyc\.config\.[cm]?js)$/;

export const mocha: Tool = {
  name: "mocha",
  defaultCommand: "npx --no-install mocha",
  program: /(^|\/)_?mocha(\.js)?$/,
  manifestKeys: ["mocha", "nyc", "c8"],
  isConfig: (path) => CONFIG.test(path),
};
