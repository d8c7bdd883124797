import type { Generated, Kysely } from "kysely";
import type { Candidate } from "../core/cases/candidate.ts";
import type { Cluster, Move } from "../core/records/cluster.ts";
import type { Decision } from "../core/records/decision.ts";
import type { Verification, Waiver } from "../core/records/evidence.ts";
import type { OutboxItem } from "../core/records/outbox.ts";
import type { PullRequest } from "../core/records/pull-request.ts";
import type { Signal, SignalRevision } from "../core/records/signal.ts";
import type { AgentRun, Attempt, Review, Task, TrialMerge } from "../core/records/task.ts";
import type { IntakeTables } from "./migrations/002-intake.ts";
import type { GroupingTables } from "./migrations/003-grouping.ts";
import type { SourceTables } from "./migrations/006-sources.ts";
import type { FollowUp } from "./migrations/008-follow-ups.ts";
import type { LinkTables } from "./migrations/009-links.ts";
import type { ModelTables } from "./migrations/010-models.ts";
import type { VectorTables } from "./migrations/011-vectors.ts";
import type { ModelVerdictTables } from "./migrations/014-model-verdicts.ts";
import type { ScreeningTables } from "./migrations/015-screening.ts";
import type { ProposalTables } from "./migrations/016-proposals.ts";
import type { LessonProofTables } from "./migrations/017-lesson-proofs.ts";
import type { LessonProposalTables } from "./migrations/018-lesson-proposals.ts";
import type { LessonReviewTables } from "./migrations/019-lesson-reviews.ts";
import type { TokenTables } from "./migrations/020-tokens.ts";
import type { AudienceTables } from "./migrations/022-audiences.ts";
import type { IdempotencyTables } from "./migrations/024-idempotency.ts";
import type { UpkeepTables } from "./migrations/025-upkeep.ts";

export interface LeaseRow {
  subject: string;
  holder: string;
  /** Grows with every new holder, and never starts again. */
  token: number;
  /** Milliseconds on the database's clock. */
  expires_at: number;
}

export interface StepFailure {
  step: string;
  subject: string;
  failures: number;
  error: string;
  hint: string;
  /** Null once it is parked. */
  retry_at: string | null;
}

/** Rows are the core records themselves, plus the columns that only the store needs. */
export interface Tables
  extends ModelTables,
    ModelVerdictTables,
    ScreeningTables,
    ProposalTables,
    LessonProofTables,
    LessonReviewTables,
    TokenTables,
    AudienceTables,
    LinkTables,
    IdempotencyTables,
    UpkeepTables,
    LessonProposalTables,
    IntakeTables,
    SourceTables,
    GroupingTables,
    VectorTables {
  migrations: { version: number; applied_at: string };
  signals: Signal & {
    /** Of everything that the source said, to tell an edit from a repeat. */
    content_hash: string;
    /** Set by intake whenever a signal is new or changed; cleared by grouping. */
    needs_grouping: boolean;
  };
  signal_revisions: SignalRevision;
  clusters: Cluster;
  moves: Move & { sequence: Generated<number> };
  decisions: Decision & { sequence: Generated<number> };
  tasks: Task;
  attempts: Attempt;
  agent_runs: AgentRun;
  patches: { attempt_id: string; bundle: Uint8Array };
  trial_merges: TrialMerge & { sequence: Generated<number> };
  reviews: Review & { sequence: Generated<number> };
  waivers: Waiver;
  pull_requests: PullRequest;
  verifications: Verification;
  candidates: Candidate;
  outbox: OutboxItem;
  follow_ups: FollowUp;
  leases: LeaseRow;
  step_failures: StepFailure;
}

/** The database, or a transaction on it. */
export type Db = Kysely<Tables>;

export type SignalRow = Tables["signals"];
