import { expect, test } from "vitest";
import { vitestRunner } from "../../src/verify/runners/javascript/index.ts";
import { setupChanges } from "./javascript.ts";
import { project } from "./vitest-project.ts";

test("set-up is the config and what it loads, but not the source that it names", async () => {
  const base = {
    ...project("vitest"),
    "vite.config.ts": "",
    "vitest.config.ts": `import plugin from "./tools/plugin.js";
export default { resolve: { alias: { player: "./lib/player.ts" } }, test: { setupFiles: [\n"./tools/setup"] } };`,
  };
  const setup = { "tools/plugin.ts": "", "tools/setup.ts": "", "vitest.workspace.json": "" };
  const changed = await setupChanges(vitestRunner, base, { ...setup, "lib/player.ts": "", "vite.config.ts": "1" });
  expect(changed).toEqual(Object.keys(setup));
});
