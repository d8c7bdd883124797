import { z } from "zod";
import { Instant, Status } from "./common.ts";
import { Critical, Kind, Visibility } from "./signal.ts";

/** One problem. It has many tasks over time, and at most one open. */
export const Cluster = z.object({
  cluster_id: z.string(),
  status: Status,
  /** Its latest task, open or ended. */
  task_id: z.string().nullable(),
  /** Set while it is merged into another cluster, to which its id then resolves. */
  merged_into: z.string().nullable(),
  created_at: Instant,

  // Derived from its signals, and kept here so that the inbox is one indexed read.
  title: z.string(),
  kind: Kind,
  critical: Critical.nullable(),
  reports: z.int(),
  people: z.int(),
  first_seen: Instant,
  last_seen: Instant,
  /** Higher deserves attention sooner. */
  rank: z.number(),
  /** The widest audience that may know of it: that of its widest report, but private for a security problem. */
  audience: Visibility,
});
export type Cluster = z.infer<typeof Cluster>;

/** One move through the lifecycle: who, when, why, and on what evidence (ids of records, commits, tags). */
export const Move = z.object({
  cluster_id: z.string(),
  task_id: z.string().nullable(),
  from: Status,
  to: Status,
  actor: z.string(),
  at: Instant,
  reason: z.string(),
  evidence: z.array(z.string()),
});
export type Move = z.infer<typeof Move>;

export const CloseReason = z.enum(["answered", "duplicate", "obsolete", "fixed_elsewhere"]);
export type CloseReason = z.infer<typeof CloseReason>;

/** The `cluster_reason` of a signal whose imported record names its problem. It is stored, so it must not be reworded. */
export const IMPORTED_PLACE = "Its imported record names this problem.";
