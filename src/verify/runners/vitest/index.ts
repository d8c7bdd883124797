import type { Tool } from "../javascript/tool.ts";
import type { Tree } from "../runner.ts";

const OWN_CONFIG = /(^|\/)vitest\.([\w-]+\.)?(config|workspace|projects)(\.[\w-]+)?\.([cm]?[jt]s|json)$/;
const VITE_CONFIG = /(^|\/)vite\.config\.[cm]?[jt]s$/;

export const vitest: Tool = {
  name: "vitest",
  defaultCommand: "npx --no-install vitest run",
  program: /(^|\/)vitest(\.mjs)?$/,
  manifestKeys: [],
  isConfig: (path, base) => OWN_CONFIG.test(path) || (VITE_CONFIG.test(path) && !isOverruled(path, base)),
};

/** Vitest reads Vite's config only when it has none of its own beside it. */
function isOverruled(viteConfig: string, { paths }: Tree): boolean {
  const stem = viteConfig.replace(VITE_CONFIG, "$1vitest.config");
  return ["js", "mjs", "cjs", "ts", "mts", "cts"].some((extension) => paths.has(`${stem}.${extension}`));
}
