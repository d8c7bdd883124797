import { codeTargets } from "./code.ts";
import { exportTargets } from "./exports.ts";
import { gitTargets } from "./git.ts";
import { outputTargets } from "./output.ts";
import { proseTargets } from "./prose.ts";
import { settingTargets } from "./settings.ts";
import type { Targets } from "./target.ts";
import { trafficTargets } from "./traffic.ts";

export const TARGETS: Targets = {
  ...exportTargets,
  ...proseTargets,
  ...trafficTargets,
  ...outputTargets,
  ...codeTargets,
  ...settingTargets,
  ...gitTargets,
};
