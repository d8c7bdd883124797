import { readdir } from "node:fs/promises";
import { z } from "zod";
import { readUntrustedFile } from "../../../system/untrusted-file.ts";
import { parseJsonLines } from "../json-lines.ts";

const PythonError = z.object({
  /** The exception's class, and those that it derives from. */
  types: z.array(z.string()),
  message: z.string(),
  /** The innermost frame in the project's own files. */
  place: z.object({ path: z.string(), function: z.string(), source: z.string() }).optional(),
});
export type PythonError = z.infer<typeof PythonError>;

const [file, name, by] = [z.string(), z.string(), z.string()];
const error = PythonError.optional();

/** What runtime/pytest writes down. */
const PluginRecord = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["start", "end"]) }),
  z.object({ kind: z.literal("file"), file }),
  z.object({ kind: z.literal("load_error"), file, error }),
  z.object({ kind: z.literal("phase"), file, name, when: z.string(), outcome: z.string(), error }),
  z.object({ kind: z.literal("read"), file, name: name.optional(), by, path: z.string() }),
  z.object({ kind: z.literal("tampering"), by, target: z.string() }),
]);
type PluginRecord = z.infer<typeof PluginRecord>;
export type Phase = Extract<PluginRecord, { kind: "phase" }>;

/** The records of every process, or undefined unless each session that started also ended. */
export async function readSessions(folder: string): Promise<PluginRecord[] | undefined> {
  const logs = (await readdir(folder)).filter((each) => each.endsWith(".jsonl")).sort();
  const texts = await Promise.all(logs.map((log) => readUntrustedFile(folder, log)));
  const records = parseJsonLines(texts.join("\n"), PluginRecord) ?? [];
  const [starts, ends] = ["start", "end"].map((mark) => records.filter(({ kind }) => kind === mark).length);
  return starts && starts === ends ? records : undefined;
}
