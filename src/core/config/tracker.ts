import { z } from "zod";
import { Repository } from "./sources/common.ts";
import { Text } from "./values.ts";

/** GitHub's limit. */
const LONGEST_LABEL = 50;

const LABEL_NAME = `expected a label's name of at most ${LONGEST_LABEL} characters, or off`;

function label(name: string): z.ZodDefault<z.ZodType<string, string>> {
  return Text.max(LONGEST_LABEL, LABEL_NAME).default(`hearsay: ${name}`);
}

const Labels = z.strictObject({
  duplicate: label("duplicate"),
  needs_evidence: label("needs evidence"),
  accepted: label("accepted"),
  in_progress: label("in progress"),
  in_review: label("in review"),
  merged: label("awaiting release"),
  released: label("released"),
  deferred: label("deferred"),
  rejected: label("rejected"),
  reopened: label("reopened"),
});
export type StatusLabel = keyof z.infer<typeof Labels>;

/** What Hearsay does on the tracker, once `autonomy.tracker` lets it. */
export const TrackerSettings = z
  .strictObject({
    /** The project's own name for each label. `off` leaves out one label, or all of them. */
    labels: z
      .union([Labels, z.literal("off")], "expected off, or for each state a name or off, such as {accepted: confirmed}")
      .prefault({}),
    close: z.boolean().default(true),
    /** When a problem that exists only in public chat gets an issue. */
    chat_issues: z.enum(["when_accepted", "when_asked"]).default("when_accepted"),
    /** Where such an issue is opened. Left out: the forge's repository if it is a source, or else the first source. */
    repo: Repository.optional(),
  })
  .prefault({});
