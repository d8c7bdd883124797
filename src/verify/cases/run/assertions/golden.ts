import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { posix } from "node:path";
import type { Attachment } from "../../../../core/cases/plan.ts";
import type { Evidence, RunningCase } from "../running-case.ts";
import { type AssertionResult, normalizeText } from "./result.ts";

const FOLDER = "hearsay/baselines/";
const MAX_CHARACTERS = 1024 * 1024;

/** A baseline's path from the repository's root. A case may write `a.txt` or `hearsay/baselines/a.txt`. */
export function baselinePath(name: string): string {
  return posix.join(name.startsWith(FOLDER) ? "" : FOLDER, name);
}

export function checkGolden({ baselines }: RunningCase, { text, bytes }: Evidence, name: string): AssertionResult {
  const baseline = baselinePath(name);
  const observed = bytes && !isUtf8(bytes) ? `sha256:${createHash("sha256").update(bytes).digest("hex")}` : text;
  if (observed.length > MAX_CHARACTERS) return { verdict: "unobserved", reason: "a golden file holds at most 1 MB" };
  const attachments = [attach("observed", observed)];
  const stored = baselines[baseline];
  if (stored === undefined)
    return { verdict: "unobserved", reason: `${baseline} has not been approved yet`, baseline, attachments };
  const expected = normalizeText(Buffer.from(stored, "base64").toString());
  if (expected === observed) return { verdict: "pass", baseline };
  const reason = `line ${firstDifferentLine(expected, observed)} differs from ${baseline}`;
  return { verdict: "fail", reason, baseline, attachments: [...attachments, attach("expected", expected)] };
}

function attach(role: Attachment["role"], text: string): Attachment {
  return { role, media_type: "text/plain", base64: Buffer.from(`${text}\n`).toString("base64") };
}

function firstDifferentLine(expected: string, observed: string): number {
  const lines = expected.split("\n");
  return [...observed.split("\n"), null].findIndex((line, index) => line !== lines[index]) + 1;
}
