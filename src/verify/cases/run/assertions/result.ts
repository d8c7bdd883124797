import type { Attachment } from "../../../../core/cases/plan.ts";

export interface AssertionResult {
  verdict: "pass" | "fail" | "unobserved";
  reason?: string;
  baseline?: string;
  attachments?: Attachment[];
}

export function failsUnless(holds: boolean, expected: string, found: string): AssertionResult {
  return holds ? { verdict: "pass" } : { verdict: "fail", reason: `expected ${expected}, found ${found || "nothing"}` };
}

export function normalizeText(text: string): string {
  return text.replaceAll("\r\n", "\n").trim();
}
