import type { Generated, Kysely } from "kysely";
import type { Candidate } from "../core/cases/candidate.ts";
import type { Purpose } from "../core/config/models.ts";
import type { ReportAttachment } from "../core/records/attachment.ts";
import type { Cluster, Move } from "../core/records/cluster.ts";
import type { Contribution } from "../core/records/contribution.ts";
import type { Decision } from "../core/records/decision.ts";
import type { Verification, Waiver } from "../core/records/evidence.ts";
import type { Lesson, LessonProof, LessonProposal } from "../core/records/lesson.ts";
import type { Incident, LessonReview, LinkedFinding, Sighting } from "../core/records/lesson-review.ts";
import type { NoticeRecord } from "../core/records/notice.ts";
import type { OutboxItem } from "../core/records/outbox.ts";
import type { Paused } from "../core/records/pause.ts";
import type { Proposal } from "../core/records/proposal.ts";
import type { PullRequest } from "../core/records/pull-request.ts";
import type { Kind, Relevance, Signal, SignalRevision, Visibility } from "../core/records/signal.ts";
import type { StoredPull } from "../core/records/source-pull.ts";
import type { AgentRun, Attempt, Review, Task, TrialMerge, Usage } from "../core/records/task.ts";
import type { TrackedIssue } from "../core/records/tracked-issue.ts";
import type { TrackerCommand } from "../core/records/tracker-command.ts";
import type { Role } from "../core/roles.ts";
import type { MatterKind } from "../core/wording/notices.ts";

/** The database, or a transaction on it. */
export type Db = Kysely<Tables>;

/** The database numbers these rows in the order in which they were inserted. */
type Numbered<Row> = Row & { sequence: Generated<number> };

/** The row type of every table. Most rows are records from `core/`, plus the columns that only the store needs. */
export interface Tables {
  // Sources and signals
  sources: SourceRow;
  /** How far each source has been read. `value` is JSON. */
  cursors: { source_key: string; key: string; value: string };
  /** The posts that Hearsay wrote at a source, so that it does not collect them as feedback. */
  own_posts: { source: string; source_scope: string; source_id: string };
  signals: SignalRow;
  signal_revisions: SignalRevision;
  /** The ids of the signals that an owner has had forgotten. Up to format 25, hashes of their texts and authors too. */
  forgotten: { fingerprint: string };
  fingerprints: FingerprintRow;
  source_pulls: SourcePullRow;
  contributions: Contribution;

  // Screening
  signal_labels: SignalLabel;
  /** One row for each correction that has not been taken back. */
  corrections: Numbered<{ signal_id: string; replaced: Replaced }>;
  classifiers: StoredClassifier;
  /** A digest of each part of the config, and the version of the rules, that the stored signals were screened with. */
  screened_with: { setting: string; digest: string };
  outdated_signals: OutdatedSignal;
  /** Posts that a false security flag made private. They stay so until their source or a person gives a visibility. */
  withheld_signals: { signal_id: string };
  /** A sentence model's vector of a title. `content` is a digest of the model and the text. */
  heading_vectors: { signal_id: string; content: string; vector: Uint8Array };

  // Grouping
  index_documents: IndexDocumentRow;
  /** A term's hash, how many documents have it, and the latest of them. */
  index_terms: { term: number; documents: number; postings: Uint8Array };
  /** One row. `index_terms` accounts for the documents up to `posted`; every batch raises `generation`. */
  index_state: { posted: number; generation: number };
  signal_vectors: SignalVectorRow;
  /** The mean of a model's vectors for a fixed set of unrelated reports, as JSON. */
  vector_models: { model: string; centre: string };

  // Problems
  clusters: Cluster;
  moves: Numbered<Move>;
  regroupings: Numbered<Regrouping>;
  /** Signals that have left a problem. What was written about the problem before they left may still quote them. */
  former_members: { cluster_id: string; signal_id: string };
  departures: Departure;
  /** One row for each report that was searched for attachments. They are fetched again at `retry_at`. */
  attachments: { signal_id: string; files: ReportAttachment[]; tries: number; retry_at: string | null };
  /** The hashes of a post's lines, from which boilerplate is learnt. */
  signal_lines: { line: number; signal_id: string };
  boilerplate_lines: { line: number; origin: "template" | "posts" };
  decisions: Numbered<Decision>;
  proposals: Numbered<ProposalRow>;
  /** The signals that the model was shown for a proposal, wherever they have moved since. */
  proposal_signals: { proposal_id: string; signal_id: string };

  // Tasks
  tasks: Task;
  attempts: Attempt;
  agent_runs: AgentRun;
  patches: { attempt_id: string; bundle: Uint8Array };
  trial_merges: Numbered<TrialMerge>;
  reviews: Numbered<Review>;
  waivers: Waiver;
  pull_requests: PullRequest;
  /** The attempts that stand for a person's merged fix. */
  links: { attempt_id: string };
  closings: Closing;
  /** How far each forge has been searched for closings. */
  closing_searches: { forge: string; target: string; searched_at: string };
  verifications: Verification;
  /** Which parts of a task retention has dropped. */
  trimmed: { task_id: string; part: "logs" | "evidence"; trimmed_at: string };

  // Replies
  outbox: OutboxItem;
  follow_ups: FollowUp;
  /** The ids of the signals that a fixed problem had before another was first merged into it. */
  original_reports: { task_id: string; evidence: string[] };
  answers: AnswerRow;

  // Trackers
  kept_comments: KeptComment;
  tracker_switches: Record<"source" | "source_scope" | "switched_at" | "forge_time" | "last_comment_id", string>;
  tracker_commands: TrackerCommand;
  /** The closed issues that have decided nothing so far. The forge has yet to be asked about one that is `unread`. */
  tracker_closes: { signal_id: string; stage: "unread" | "read" };
  tracker_issues: TrackedIssue;
  /** The issues whose problem has changed. `changes` counts up, and `asked` is 1 if a person asked for the update, and 2 if they approved it. */
  tracker_queue: { signal_id: string; changes: number; asked: number };
  // Notices
  notices: Numbered<NoticeRecord>;
  /** When each destination had its first run, and until when its last digest reached. */
  notice_destinations: { destination: string; started_at: string; digested_at: string | null };
  noticed_matters: NoticedMatter;

  // Models
  model_calls: ModelCall;
  /** Which signals a call was shown. */
  model_inputs: { signal_id: string; call: number };
  model_verdicts: ModelVerdict;

  // Lessons and cases
  incidents: Incident;
  lesson_reviews: Numbered<LessonReview>;
  lesson_findings: LinkedFinding;
  /** `proposal_id` is the latest proposal to add the sighting to the lesson's file. Dismissing that withdraws it. */
  lesson_sightings: Sighting & { proposal_id: string | null };
  /** What the model made of a finding, so that it is asked once. */
  lesson_drafts: { finding_id: string; proposed: Lesson | null; note: string | null; drafted_on: string };
  lesson_proofs: LessonProofRow;
  lesson_proposals: Numbered<LessonProposalRow>;
  /** What a lesson's check did on a change that is known to be good. */
  lesson_trials: { trial_id: string; verdict: string };
  candidates: Candidate;

  // Running Hearsay
  migrations: { version: number; applied_at: string };
  leases: LeaseRow;
  step_failures: StepFailure;
  pauses: Paused;
  /** At most one row. */
  target: { id: number; branch: string };
  /** Whatever Hearsay did between `taken_at` and `restored_at` is missing from the store. */
  restores: { restore_id: string; taken_at: string; restored_at: string; restored_by: string };
  tokens: TokenRow;
  idempotency_keys: IdempotencyRow;
}

export interface SourceRow {
  source_key: string;
  collected_at: string | null;
  swept_at: string | null;
  /** What a webhook or a gateway has asked for since the last collection began. */
  woken: "no" | "now" | "read" | "sweep";
  /** What the last collection could not read, on one line. */
  gap: string | null;
}

/** A comment that Hearsay keeps current on an issue or a pull request. */
export interface KeptComment {
  source: string;
  source_scope: string;
  number: number;
  key: string;
  comment_id: string | null;
  url: string | null;
  /** Of what it last said. Null while a write is under way. */
  body_digest: string | null;
  /** When a post was sent that may or may not have arrived. */
  posting_at: string | null;
}

/** What a source may state, and screening otherwise infers. */
export type Statable = "inferred_problem" | "language" | "os" | "app_version";

export type SignalRow = Signal & {
  /** What its source stated, which screening keeps. Null if it was last screened before this was recorded. */
  stated: Statable[] | null;
  /** A hash of everything that the source said, to tell an edit from a repeat. */
  content_hash: string;
  /** Intake sets it whenever a signal is new or changed, and grouping clears it. */
  needs_grouping: boolean;
};

/** One row for each issue that a pull request names. */
type SourcePullRow = Omit<StoredPull, "issues" | "visibility"> & {
  visibility: Visibility;
  issue_scope: string;
  issue: string;
};

/** A signal that earlier rules read. */
interface OutdatedSignal {
  signal_id: string;
  /** What comes next: it is screened, leaves its problem if nobody has touched that, and is placed. */
  stage: "screen" | "leave" | "place" | "done";
  /** The problem that it left. */
  cluster_id: string | null;
}

/** Salted fingerprints of phrases and names that were forgotten at one time, packed into bytes. */
export interface FingerprintRow {
  batch_id: string;
  salt: string;
  entries: Uint8Array;
}

/** How a person labelled a signal. The half that they left open is null, and the classifier still guesses it. */
export interface SignalLabel {
  signal_id: string;
  kind: Kind | null;
  relevance: Relevance | null;
  /** Who corrected it. Null when the label came with the imported row, which never overrides a correction. */
  corrected_by: string | null;
  labelled_at: string;
  /** The source's labels that it was read from, by the `labels` map. Any other label overrides it. */
  mapped_from?: string | null;
}

/** What a correction replaced. */
export interface Replaced {
  label: SignalLabel | null;
  /** Null if the signal was waiting to be screened. */
  verdict:
    | (Pick<Signal, "kind" | "relevance" | "labelled_by" | "confidence" | "language" | "environment"> &
        Partial<Pick<Signal, "chat_part" | "chat_chance" | "statement_id" | "author_role">>)
    | null;
  /** A digest of what the verdict rested on. */
  basis: string;
  /** It was in no problem, and had none to return to. */
  hadNoProblem: boolean;
}

/** Where a signal was when it turned irrelevant. */
export interface Departure extends Pick<Signal, "signal_id" | "cluster_reason" | "source_state"> {
  cluster_id: string;
  /** The `sequence` of the store's latest move. */
  last_move: number;
}

/** What the classifier has learnt for one question. It is a cache: the labels can always rebuild it. */
export interface StoredClassifier {
  /** `joins` holds what grouping has learnt, and has no use for the two versions. */
  name: "kind" | "relevance" | "joins";
  /** Grows whenever a label, or a labelled text, changes. */
  labels_version: number;
  /** The `labels_version` that `weights` were learnt from. */
  learnt_version: number;
  format: number;
  weights: Uint8Array | null;
}

/** A signal as it was last indexed. */
export interface IndexDocumentRow extends Pick<Signal, "signal_id" | "source_id" | "created_at" | "source_state"> {
  /** Counts up from 1. An edited signal keeps its number. */
  document: number;
  /** How many words were read, or null while the vector is of an earlier format. */
  words: number | null;
  /** 1 if it has a title. */
  titled: number;
  vector: Uint8Array;
}

/** A signal's embedding, from the model that last read it. */
export interface SignalVectorRow {
  signal_id: string;
  model: string;
  /** A digest of the text that the model was given. */
  content: string;
  created_at: string;
  /** 1 once grouping has compared it with the others. */
  compared: number;
  /** One bit for each dimension: on which side of the model's centre it lies. */
  sketch: Uint8Array;
  /** One signed byte for each dimension. */
  vector: Uint8Array;
}

/** One merge or split. `evidence` holds the ids of the signals that moved. */
export interface Regrouping {
  action: "merge" | "split";
  from_cluster: string;
  to_cluster: string;
  evidence: string[];
  actor: string;
  at: string;
  reason: string;
  /** The same in every row that one command wrote. */
  change_id: string;
  /** The change that this one took back. */
  undoes: string | null;
}

export type ProposalRow = Proposal & {
  /** A digest of the whole problem. While it stays the same, the model is not asked again. */
  fingerprint: string;
  /** A digest of only what the model read. While it stays the same, the proposal can be approved. */
  footing: string;
};

/** Says that the text of a merged change closes one issue, or that a followed pull request names it. The issue may be collected only later. */
export interface Closing {
  /** The commit that put the change on the target. */
  landed: string;
  /** The target just before it, where a forge has said so. */
  base: string | null;
  pull: number | null;
  /** "owner/name" as its signals spell it. */
  scope: string;
  issue: string;
  noticed_at: string;
}

/** A message that follows one of Hearsay's posts and is not plainly thanks, so that a person has to read it. */
export interface AnswerRow {
  signal_id: string;
  post_kind: OutboxItem["kind"];
  /** The signal's revision that this is about. */
  revision: number;
  /** Since when that revision has been in its problem. */
  shown_since: string;
  read_by: string | null;
}

/** Ties a report that came after a fix to the task that made the fix. */
export interface FollowUp {
  signal_id: string;
  task_id: string;
  /** It reads like the fixed problem, or it answers our reply and says that the problem is still there. */
  relation: "match" | "still_broken";
}

/** One call to a model. The budget, the cache and the circuit breaker all read it. The prompt is not kept. */
export interface ModelCall extends Usage {
  sequence: Generated<number>;
  purpose: Purpose;
  model: string;
  /** A hash of the model's settings, so that calls start again as soon as someone corrects them. */
  settings_hash: string;
  input_hash: string;
  started_at: string;
  /** It stays `started` after a crash, and is charged what was reserved. */
  outcome: "started" | "answered" | "invalid" | "failed";
  reserved_usd: number;
  reason: string;
  /** Null unless it was answered, and once a signal in its input is erased. */
  answer_text: string | null;
}

/** What `models.screen` said of a signal, so that it is never asked again. It holds nobody's text. */
export interface ModelVerdict {
  question: "screen" | "join";
  signal_id: string;
  /** The signal's revision that was judged. */
  revision: number;
  /** One of the question's verdicts, `invalid`, or `unasked` where there was nothing to ask. */
  verdict: string;
  /** A verdict from a batch is only `proposed` if it could hide the signal. */
  standing: "proposed" | "final";
  model: string;
  at: string;
}

export interface LessonProofRow {
  /** A digest of the check and the two commits, as the lesson words them. */
  claim: string;
  /** A digest of what really ran. While it stays the same, the check is not run again. */
  fingerprint: string;
  proof: LessonProof;
}

interface LessonProposalRow extends Pick<LessonProposal, "proposal_id" | "status"> {
  proposed: Omit<LessonProposal, "proposal_id" | "status">;
  settled_by: string | null;
  note: string | null;
  /** The branch or pull request that offers it. */
  offered: string | null;
}

/** Something that is in one of a destination's notices. The row goes once it no longer waits. */
export interface NoticedMatter {
  destination: string;
  matter_id: string;
  kind: MatterKind;
  subject: string;
  notice_id: string;
}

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

export interface TokenRow {
  /** SHA-256 of the secret, which is kept nowhere. */
  hash: string;
  /** A `code` can only be exchanged, once, for a `sign_in`. */
  kind: "named" | "code" | "sign_in";
  name: string;
  /** Who its bearer is in the history. */
  actor: string;
  roles: Role[];
  clearance: Visibility;
  created_by: string;
  created_at: string;
  expires_at: string;
  revoked_at: string | null;
}

/** A write that came with an `Idempotency-Key`. Neither the key nor the request is kept, only hashes of them. */
export interface IdempotencyRow {
  key_hash: string;
  request_hash: string;
  /** The process that is carrying it out; null once it is done. */
  holder: string | null;
  /** Milliseconds on the database's clock. The holder keeps moving it on, so once it has passed, the holder is dead. */
  held_until: number;
  /** Encrypted with the token and the key. Empty until it is done; null once it is erased. */
  answer: string | null;
  expires_at: string;
}
