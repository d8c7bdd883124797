import { z } from "zod";
import { STATES } from "../lifecycle.ts";
import { VERDICTS } from "../verdicts.ts";

/** An instant as `Date.toISOString` writes it, so that text order is time order. */
export const Instant = z.iso.datetime();
export const Status = z.enum(STATES);
export const VerdictSchema = z.enum(VERDICTS);

/** The value of any fact that is not known. Nothing is guessed in its place. */
export const UNKNOWN = "unknown";

/** A lesson as one role was given it. */
export const GivenLesson = z.object({ lesson_id: z.string(), rule: z.string(), proven: z.boolean() });
export type GivenLesson = z.infer<typeof GivenLesson>;

/** Null where no lessons were looked up, such as for a person's own decision. */
export const GivenLessons = z.array(GivenLesson).nullish();
