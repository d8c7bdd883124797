import { PLAYER } from "./javascript.ts";

export const project = (script: string) => ({
  "package.json": JSON.stringify({ type: "module", scripts: { test: script } }),
  "lib/player.ts": PLAYER,
});
