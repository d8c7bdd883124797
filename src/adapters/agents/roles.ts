import { z } from "zod";
import { schemaForModel } from "../../core/parse/model-schema.ts";
import type { AgentRequest } from "../../core/ports/agent.ts";
import { ReviewReport, type Usage, WorkerReport } from "../../core/records/task.ts";
import type { AgentFailure } from "./failures.ts";

/** An adviser has no tools. It answers one question, whose schema is in the request's `task`. */
export type Role = "worker" | "reviewer" | "adviser";

/** How a model's turn ended: with its last message, or without one. */
export type Turn = { usage: Usage } & ({ stop: "said"; message: string } | AgentFailure);

/** The answer's JSON Schema. Strict model APIs allow no optional key, only null. */
export function answerSchema(role: Role, { task }: AgentRequest, { isStrict = true } = {}): string {
  if (role === "adviser") return JSON.stringify(task.schema);
  const finding = z.object({ message: z.string(), file: z.string().nullable(), line: z.int().nullable() });
  const subject = isStrict ? z.string().nullable() : z.string().nullish();
  const report =
    role === "worker" ? WorkerReport.extend({ subject }) : ReviewReport.extend({ findings: z.array(finding) });
  return JSON.stringify(schemaForModel(report));
}
