import { CLI, medians, timeNode } from "./measure.mjs";

export default function startup() {
  const [baselineMs, ms] = medians(
    21,
    () => timeNode(["-e", "0"]),
    () => timeNode([CLI, "--help"]),
  );
  return [{ label: "hearsay --help", ms, baseline: "node -e 0", baselineMs, limit: 3 }];
}
