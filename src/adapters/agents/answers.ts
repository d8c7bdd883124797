import { z } from "zod";
import { parseJson } from "../../core/parse/json.ts";
import { PARSE_OPTIONS, summarizeIssues } from "../../core/parse/schema-issues.ts";
import { type Finding, ReviewReport, WorkerReport } from "../../core/records/task.ts";
import { oneLine } from "../../core/text.ts";

const TEXT_LIMIT = 8000;
/** How many lines that start with `{` are tried as the start of the answer. A review has at most 200 findings. */
const MAX_JSON_STARTS = 250;

const Prose = z.string().transform((text) => text.slice(0, TEXT_LIMIT));
const OptionalProse = Prose.nullish().transform((text) => text ?? "");
const advice = {
  risks: z
    .union([z.array(Prose), Prose.transform((risk) => [risk])])
    .nullish()
    .transform((risks) => risks?.slice(0, 50) ?? []),
  recommendation: Prose.nullish().transform((text) => text ?? null),
};

const LooseFinding = z.object({ message: Prose, file: z.string().nullish(), line: z.int().nullish() }).transform(
  ({ message, file, line }): Finding => ({
    message,
    ...(file ? { file } : {}),
    ...(typeof line === "number" ? { line } : {}),
  }),
);

/** Reports as agents write them: only the outcome or the verdict has to be there. */
export const WorkerAnswer: z.ZodType<WorkerReport> = z.object({
  outcome: WorkerReport.shape.outcome,
  hypothesis: OptionalProse,
  subject: Prose.nullish().transform((text) => text || undefined),
  summary: OptionalProse,
  ...advice,
});

export const ReviewAnswer: z.ZodType<ReviewReport> = z.object({
  verdict: ReviewReport.shape.verdict,
  findings: z
    .array(z.union([Prose.transform((message) => ({ message })), LooseFinding]))
    .max(200)
    .default([]),
  ...advice,
});

export type Answer<Report> = { stop: "answered"; report: Report } | { stop: "failed"; reason: string };

export function readAnswer<Report>(schema: z.ZodType<Report>, text: string): Answer<Report> {
  const data = parseJson(text);
  if (data === undefined) {
    return { stop: "failed", reason: `The agent's answer is not JSON: ${oneLine(text, 200) || "it gave none"}` };
  }
  const parsed = schema.safeParse(data, PARSE_OPTIONS);
  if (parsed.success) return { stop: "answered", report: parsed.data };
  return { stop: "failed", reason: `The agent's answer cannot be read: ${summarizeIssues(parsed.error)}` };
}

/**
 * The JSON that a model's message ends with, bare or fenced. JSON that prose follows is no answer: a reviewer may be
 * quoting an approval that the patch holds.
 */
export function extractTrailingJson(message: string): string {
  const lines = message.trimEnd().split("\n");
  if (/^\s*`{3,}$/.test(lines.at(-1) ?? "")) lines.pop();
  const starts = lines.flatMap((line, index) => (line.trimStart().startsWith("{") ? index : []));
  const endings = starts.slice(-MAX_JSON_STARTS).map((start) => lines.slice(start).join("\n"));
  return endings.findLast((ending) => parseJson(ending) !== undefined) ?? message;
}
