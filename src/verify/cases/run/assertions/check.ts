import type { Attachment } from "../../../../core/cases/plan.ts";

/** What one assertion makes of the evidence. */
export interface Check {
  verdict: "pass" | "fail" | "unobserved";
  reason?: string;
  baseline?: string;
  attachments?: Attachment[];
}

export function failsUnless(holds: boolean, expected: string, found: string): Check {
  return holds ? { verdict: "pass" } : { verdict: "fail", reason: `expected ${expected}, found ${found || "nothing"}` };
}

export function tidy(text: string): string {
  return text.replaceAll("\r\n", "\n").trim();
}
