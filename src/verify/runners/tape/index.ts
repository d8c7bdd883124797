import { COVERAGE_CONFIG, COVERAGE_KEYS } from "../javascript/coverage-config.ts";
import type { Tool } from "../javascript/tool.ts";

/** A line of a `test/index.js` that only loads the other test files. */
const LOADS_ONLY = /^(?:(?:require\(|import )["']\.[\w./-]+["']\)?|["']use strict["'])?;? ?(?:\/\/.*)?$/;

export const tape: Tool = {
  name: "tape",
  defaultCommand: "npx --no-install tape 'test/**/*.js'",
  program: /(^|\/)tape$/,
  manifestKeys: COVERAGE_KEYS,
  isConfig: (path) => COVERAGE_CONFIG.test(path),
  isTestScript: (text) => /["']tape["']/.test(text) || loadsOnly(text),
};

function loadsOnly(text: string): boolean {
  return /["']\.\//.test(text) && text.split("\n").every((line) => LOADS_ONLY.test(line.trim()));
}
