import type { Locator, Page } from "playwright-core";
import type { Case } from "../../../core/cases/case.ts";
import type { CaseRun, Observation } from "../../../core/cases/plan.ts";
import { parseJson } from "../../../core/parse/json.ts";

/** The input of the process that runs one case. */
export interface CaseJob {
  definition: Case;
  root: string;
  tmp: string;
  timeoutMs: number;
  /** The content of each baseline in base64, by its path from the repository's root. A missing one is left out. */
  baselines: Record<string, string>;
  /** The program that a browser trigger starts. */
  chromium?: string;
}

/** An observation before redaction. */
export interface RawObservation extends Observation {
  /** The evidence with its field names, where `observed` has none. It tells redaction which values to remove. */
  fields?: string;
}

/** The output of the process that runs one case, before redaction. */
export interface RawOutcome extends Omit<CaseRun, "duration_ms"> {
  expectations: RawObservation[];
}

export interface RunningCase extends CaseJob {
  /** It gains HEARSAY_HANDLE once the trigger has yielded one. */
  env: NodeJS.ProcessEnv;
  log(text: string): void;
  /** Runs when the case is over, however it went. The last one added runs first. */
  defer(cleanUp: () => Promise<void>): void;
}

/** What a trigger or a probe saw. */
export interface Evidence {
  text: string;
  /** What JSON paths and schemas look at, where that is not the text. */
  json?: unknown;
  bytes?: Buffer;
  exitCode?: number;
  /** The last line that a command printed, which may explain its exit code. */
  lastLine?: string;
  status?: number;
  /** What a browser trigger left open, and what a page probe found there. */
  page?: Page;
  element?: Locator;
}

/** This is four times what is kept after redaction, so that a secret which starts in the kept part is seen whole. */
export const MAX_RAW_TEXT_LENGTH = 32_000;
export const MAX_EVIDENCE_BYTES = 16 * 1024 * 1024;

/** Undefined when the evidence is not JSON. */
export function evidenceAsJson({ json, text }: Evidence): unknown {
  return json === undefined ? parseJson(text.trim()) : json;
}

export function toText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
