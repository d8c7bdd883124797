/** One finding of `hearsay doctor`. */
export interface Diagnosis {
  topic: string;
  /** A `problem` keeps something that is configured from working. */
  result: "ok" | "note" | "problem";
  message: string;
  cure: string | null;
}

type Diagnose = (topic: string, message: string, cure: string) => Diagnosis;

export const ok = (topic: string, message: string): Diagnosis => ({ topic, result: "ok", message, cure: null });
export const note: Diagnose = (topic, message, cure) => ({ topic, result: "note", message, cure });
export const problem: Diagnose = (topic, message, cure) => ({ topic, result: "problem", message, cure });
