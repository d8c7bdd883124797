import type { Tool } from "../javascript/tool.ts";

const CONFIG = /(^|\/)(node\.config\.json|\.c8rc(\.json)?|\.borp\.ya?ml)$/;

export const nodeTest: Tool = {
  name: "node",
  defaultCommand: "node --test",
  program: /^(--test|borp)$/,
  manifestKeys: [],
  isConfig: (path) => CONFIG.test(path),
  isTestScript: (text) => /["']node:test["']/.test(text) && /\b(test|it|describe|suite)\(/.test(text),
};
