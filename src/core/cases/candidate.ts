import type { Priority } from "./case.ts";

/** A case as its file would hold it. Whatever could not be known, such as what to expect, is left out. */
export type DraftCase = Record<string, unknown>;

/** A person's answers on admitting or rejecting a case. An admission has the first four; a rejection needs only one text. */
export interface Answers {
  real?: string;
  new?: string;
  decidable?: string;
  priority?: Priority;
  reason?: string;
}

/** Something found by discovery or a verified fix that may need a case. */
export interface Proposal {
  /** The same whenever the same thing is found again, such as `http GET /orders/{id}` or `repair t-4k9x2m7q0b`. */
  key: string;
  /** `repair` is a verified fix. */
  origin: "acceptance" | "openapi" | "traffic" | "feedback" | "repair";
  entrypoint: string;
  scenario: string;
  why: string;
  /** From 0 to 1. Higher is looked at sooner. */
  score: number;
  priority: Priority;
  /** Its `id`, if it has one, is the id proposed for the case. */
  draft_case: DraftCase;
}

/** A proposed case, which a person admits or rejects. */
export interface Candidate extends Proposal {
  candidate_id: string;
  status: "proposed" | "admitted" | "rejected";
  proposed_at: string;
  decided_by: string | null;
  /** A date in the project's time zone. */
  decided_on: string | null;
  answers: Answers | null;
}
