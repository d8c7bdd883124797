import { z } from "zod";
import { Finding, ReviewReport, WorkerReport } from "../../core/records/task.ts";
import { PARSE_OPTIONS, summarizeIssues } from "../../core/schema-issues.ts";
import { oneLine } from "../../core/text.ts";

const TEXT_LIMIT = 8000;

const Prose = z.string().transform((text) => text.slice(0, TEXT_LIMIT));
const OptionalProse = Prose.nullish().transform((text) => text ?? "");
const advice = {
  risks: z
    .union([z.array(Prose), Prose.transform((risk) => [risk])])
    .nullish()
    .transform((risks) => risks?.slice(0, 50) ?? []),
  recommendation: Prose.nullish().transform((text) => text ?? null),
};

/** Reports as agents write them: only the outcome or the verdict has to be there. */
export const WorkerAnswer: z.ZodType<WorkerReport> = z.object({
  outcome: WorkerReport.shape.outcome,
  hypothesis: OptionalProse,
  summary: OptionalProse,
  ...advice,
});

export const ReviewAnswer: z.ZodType<ReviewReport> = z.object({
  verdict: ReviewReport.shape.verdict,
  findings: z
    .array(z.union([Prose.transform((message) => ({ message })), Finding.extend({ message: Prose })]))
    .max(200)
    .default([]),
  ...advice,
});

export type Answer<Report> = { stop: "answered"; report: Report } | { stop: "failed"; reason: string };

export function readAnswer<Report>(schema: z.ZodType<Report>, text: string): Answer<Report> {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    return { stop: "failed", reason: `The agent's answer is not JSON: ${oneLine(text, 200) || "it gave none"}` };
  }
  const parsed = schema.safeParse(data, PARSE_OPTIONS);
  if (parsed.success) return { stop: "answered", report: parsed.data };
  return { stop: "failed", reason: `The agent's answer cannot be read: ${summarizeIssues(parsed.error)}` };
}
