import type { Locator, Page } from "playwright-core";
import type { Case } from "../../../core/cases/case.ts";
import type { CaseRun, Observation } from "../../../core/cases/plan.ts";

/** What the runner process is given. */
export interface Job {
  definition: Case;
  root: string;
  tmp: string;
  timeoutMs: number;
  /** In base64, by path from the repository's root. One that does not exist is left out. */
  baselines: Record<string, string>;
  /** The program that a browser trigger starts. */
  chromium?: string;
}

/** An observation with its real values. */
export interface Finding extends Observation {
  /** The evidence with its field names, where `observed` has none. It tells redaction which values to remove. */
  fields?: string;
}

/** What the runner process answers. Nothing in it is redacted yet. */
export interface Outcome extends Omit<CaseRun, "duration_ms"> {
  expectations: Finding[];
}

/** One case while it runs. */
export interface Scene extends Job {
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
  lastWords?: string;
  status?: number;
  /** What a browser trigger left open, and what a page probe found there. */
  page?: Page;
  element?: Locator;
}

/** Long enough for redaction to see the whole of any secret that begins in the part that is kept. */
export const MOST_RAW_TEXT = 32_000;
export const MOST_EVIDENCE_BYTES = 16 * 1024 * 1024;

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}

/** Undefined when the evidence is not JSON. */
export function documentOf({ json, text }: Evidence): unknown {
  return json === undefined ? parseJson(text) : json;
}

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
