import type { Proof } from "../../core/records/evidence.ts";
import type { Workbench } from "../../system/git/workbench.ts";
import { redact } from "../../system/redaction/index.ts";
import { callCounting } from "./call-counting.ts";
import { readEdits, type Subject } from "./edits.ts";
import { hardCoding } from "./hard-coding.ts";
import { riggedEquality } from "./rigging.ts";
import { testAwareness } from "./test-awareness.ts";
import { readTestValues } from "./test-values.ts";
import { type Retrial, unneededCode } from "./unneeded.ts";

export type { Retrial, Subject };

/** More would tell a reviewer nothing new. */
const MAX_SUSPICIONS = 20;

/** Signs that a patch games its tests. Without `retrial`, only those that can be read from the code. */
export async function findSuspicions(
  bench: Workbench,
  subject: Subject,
  retrial?: Retrial,
): Promise<Proof["suspicions"]> {
  const edits = await readEdits(bench.git, subject);
  if (edits.length === 0) return [];
  const tests = await readTestValues(bench.git, subject, edits);
  const signs = edits.flatMap((edit) => [
    ...hardCoding(edit, tests),
    ...riggedEquality(edit, tests),
    ...callCounting(edit),
    ...testAwareness(edit),
  ]);
  if (retrial) signs.push(...(await unneededCode(bench, subject.head, edits, retrial)));

  const distinct = new Map(signs.toReversed().map((sign) => [`${sign.code} ${sign.path}:${sign.line}`, sign]));
  const shown = [...distinct.values()].reverse().slice(0, MAX_SUSPICIONS);
  return Promise.all(
    shown.map(async ({ code, path, line, what }) => ({ code, message: await redact(`${path}:${line} ${what}.`) })),
  );
}
