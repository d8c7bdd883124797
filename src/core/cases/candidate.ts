import { z } from "zod";
import { Instant } from "../records/common.ts";
import { Priority } from "./case.ts";

/** A case as its file would hold it. Whatever could not be known, such as what to expect, is left out. */
export const DraftCase = z.record(z.string(), z.unknown());
export type DraftCase = z.infer<typeof DraftCase>;

/** A person's answers on admitting or rejecting a case. An admission has the first four; a rejection needs only one text. */
export const Answers = z.object({
  real: z.string().optional(),
  new: z.string().optional(),
  decidable: z.string().optional(),
  priority: Priority.optional(),
  reason: z.string().optional(),
});
export type Answers = z.infer<typeof Answers>;

/** Something found by discovery or a verified fix that may need a case. */
export const Proposal = z.object({
  /** The same whenever the same thing is found again, such as `http GET /orders/{id}` or `repair t-4k9x2m7q0b`. */
  key: z.string(),
  /** `repair` is a verified fix. */
  origin: z.enum(["acceptance", "openapi", "traffic", "feedback", "repair"]),
  entrypoint: z.string(),
  scenario: z.string(),
  why: z.string(),
  /** From 0 to 1. Higher is looked at sooner. */
  score: z.number(),
  priority: Priority,
  /** Its `id`, if it has one, is the id proposed for the case. */
  draft_case: DraftCase,
});
export type Proposal = z.infer<typeof Proposal>;

/** A proposed case, which a person admits or rejects. */
export const Candidate = Proposal.extend({
  candidate_id: z.string(),
  status: z.enum(["proposed", "admitted", "rejected"]),
  proposed_at: Instant,
  decided_by: z.string().nullable(),
  /** A date in the project's time zone. */
  decided_on: z.string().nullable(),
  answers: Answers.nullable(),
});
export type Candidate = z.infer<typeof Candidate>;
