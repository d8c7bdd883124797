import { readdir } from "node:fs/promises";
import { z } from "zod";
import { readUntrustedFile } from "../../../system/untrusted-file.ts";

const PlainError = z.object({
  name: z.string().optional(),
  code: z.string().optional(),
  message: z.string(),
  frames: z.array(z.string()).default([]),
  /** An assertion's actual value was `undefined`. */
  foundNothing: z.boolean().default(false),
});
/** `caught` is the error that an assertion such as `throws` did not expect. */
const ThrownError = PlainError.extend({ caught: PlainError.optional() });
export type ThrownError = z.infer<typeof ThrownError>;

const file = z.string();
const by = z.string().optional();

/** What the files in runtime/node write down. */
const RunRecord = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("file"), file }),
  z.object({
    kind: z.literal("result"),
    file,
    /** Empty when the result is the file's own. */
    titles: z.array(z.string()),
    isSuite: z.boolean(),
    outcome: z.enum(["passed", "failed", "skipped"]),
    failureType: z.string().optional(),
    error: ThrownError.optional(),
  }),
  z.object({ kind: z.literal("crash"), file, error: ThrownError }),
  z.object({ kind: z.literal("tampering"), file, by, target: z.string(), toothless: z.boolean() }),
  z.object({ kind: z.literal("read"), file, by, path: z.string(), test: z.string().optional() }),
  z.object({ kind: z.literal("end") }),
]);
export type RunRecord = z.infer<typeof RunRecord>;
export type RecordOf<Kind extends RunRecord["kind"]> = Extract<RunRecord, { kind: Kind }>;

/** The records of every process, or undefined when no reporter ran to its end or a record is damaged. */
export async function readRecords(folder: string): Promise<RunRecord[] | undefined> {
  const names = (await readdir(folder)).filter((name) => name.endsWith(".jsonl"));
  const processes: RunRecord[][] = [];
  for (const name of names.sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10))) {
    const text = await readUntrustedFile(folder, name);
    const records = text === undefined ? undefined : parseLines(text);
    if (!records) return undefined;
    processes.push(records);
  }
  const all = processes.flat();
  return all.some(({ kind }) => kind === "end") ? all : undefined;
}

function parseLines(text: string): RunRecord[] | undefined {
  try {
    return text.split("\n").flatMap((line) => (line ? RunRecord.parse(JSON.parse(line)) : []));
  } catch {
    return undefined;
  }
}
