import { codeTargets } from "./code.ts";
import { exportTargets } from "./exports.ts";
import { gitTargets } from "./git.ts";
import { outputTargets } from "./output.ts";
import { proseTargets } from "./prose.ts";
import { settingTargets } from "./settings.ts";
import { storeTargets } from "./store.ts";
import type { Targets } from "./target.ts";
import { trafficTargets } from "./traffic.ts";

/** These open a file or parse YAML, at many times the others' cost, and get a quarter as many inputs. */
export const COSTLY: ReadonlySet<string> = new Set([
  ...["csv", "json", "json lines", "encodings", "zip", "slack export", "xlsx", "links file"],
  ...["access log", "har", "openapi", "traces", "config", "case file", "lesson file", "backup file"],
]);

export const TARGETS: Targets = {
  ...exportTargets,
  ...proseTargets,
  ...trafficTargets,
  ...outputTargets,
  ...codeTargets,
  ...settingTargets,
  ...storeTargets,
  ...gitTargets,
};
