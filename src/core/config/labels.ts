import { z } from "zod";
import { Critical, Kind } from "../records/signal.ts";
import { refuseAt, Text } from "./values.ts";

const SHORT_KINDS = { bug: "bug_candidate", feature: "feature_request" } as const;

const Meaning = z
  .enum([...Kind.options, "bug", "feature", "relevant", "irrelevant", ...Critical.options])
  .transform((meaning) => (meaning === "bug" || meaning === "feature" ? SHORT_KINDS[meaning] : meaning));
export type LabelMeaning = z.infer<typeof Meaning>;

/** `Type: Bug`, `type:bug` and `type-bug` are one label; `C` and `C++` are two. */
export function labelKey(label: string): string {
  return label
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s:/_\-\ufe0f]/g, "");
}

/** What the project's own labels mean. */
export const LabelMap = z.record(Text, Meaning).superRefine((map, context) => {
  const spellings = new Map<string, string>();
  for (const [label, meaning] of Object.entries(map)) {
    const earlier = spellings.get(labelKey(label));
    if (earlier !== undefined && map[earlier] !== meaning)
      refuseAt(context, [label], `expected the meaning of ${earlier}, the same label`);
    spellings.set(labelKey(label), label);
  }
});
export type LabelMap = z.infer<typeof LabelMap>;
