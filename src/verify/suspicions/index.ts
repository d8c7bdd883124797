import type { Proof } from "../../core/records/evidence.ts";
import type { Workbench } from "../../system/git/workbench.ts";
import { redact } from "../../system/redaction/index.ts";
import { findCallCounting } from "./call-counting.ts";
import { type InspectedPatch, readEdits } from "./edits.ts";
import { findHardCoding } from "./hard-coding.ts";
import { findRiggedEquality } from "./rigged-equality.ts";
import type { Suspicion } from "./suspicion.ts";
import { findTestAwareness } from "./test-awareness.ts";
import { readTestValues } from "./test-values.ts";

/** The list is cut here, since more would tell a reviewer nothing new. */
const MAX_SUSPICIONS = 20;

/**
 * Finds signs that a patch satisfies its tests without fixing the bug. `observed` are those that extra runs found. The
 * checks read tokens and follow no data. They miss an input that is recognised by its hash, length or range, a special
 * case on a boundary value, a trick in a dependency or data file, and unneeded code that is small or shares a hunk with
 * the fix.
 */
export async function findSuspicions(
  bench: Workbench,
  patch: InspectedPatch,
  observed: readonly Suspicion[] = [],
): Promise<Proof["suspicions"]> {
  const edits = await readEdits(bench.git, patch);
  if (edits.length === 0) return [];
  const tests = await readTestValues(bench.git, patch, edits);
  const suspicions = edits.flatMap((edit) => [
    ...findHardCoding(edit, tests),
    ...findRiggedEquality(edit, tests),
    ...findCallCounting(edit),
    ...findTestAwareness(edit),
  ]);
  suspicions.push(...observed);

  const distinct = new Map(
    suspicions.toReversed().map((suspicion) => [`${suspicion.code} ${suspicion.path}:${suspicion.line}`, suspicion]),
  );
  const shown = [...distinct.values()].reverse().slice(0, MAX_SUSPICIONS);
  return Promise.all(
    shown.map(async ({ code, path, line, what }) => ({ code, message: await redact(`${path}:${line} ${what}.`) })),
  );
}
