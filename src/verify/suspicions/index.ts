import type { Proof } from "../../core/records/evidence.ts";
import type { Workbench } from "../../system/git/workbench.ts";
import { redact } from "../../system/redaction/index.ts";
import type { InspectedPatch } from "./edits.ts";
import { readSuspicions } from "./reading.ts";
import type { Suspicion } from "./suspicion.ts";

/** The list is cut here, since more would tell a reviewer nothing new. */
const MAX_SUSPICIONS = 20;

/** The signs that a patch satisfies its tests without fixing the bug: those in its text, and those `observed` in extra runs. */
export async function findSuspicions(
  bench: Workbench,
  patch: InspectedPatch,
  observed: readonly Suspicion[] = [],
): Promise<Proof["suspicions"]> {
  const suspicions = [...(await readSuspicions(bench.git, patch)), ...observed];

  const distinct = new Map(
    suspicions.toReversed().map((suspicion) => [`${suspicion.code} ${suspicion.path}:${suspicion.line}`, suspicion]),
  );
  const shown = [...distinct.values()].reverse().slice(0, MAX_SUSPICIONS);
  return Promise.all(
    shown.map(async ({ code, path, line, what }) => ({ code, message: await redact(`${path}:${line} ${what}.`) })),
  );
}
