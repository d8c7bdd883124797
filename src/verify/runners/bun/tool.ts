import type { Tool } from "../javascript/tool.ts";

export const bun: Tool = {
  name: "bun",
  defaultCommand: "bun test",
  program: /^bun$/,
  manifestKeys: [],
  isConfig: (path) => /(^|\/)bunfig\.toml$/.test(path),
};
