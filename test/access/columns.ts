import type { Tables } from "../../src/store/schema.ts";

/** One of each kind of record in the planted project, all about private reports. */
export type Sample = Record<"signal_id" | "cluster_id" | "task_id" | "attempt_id" | "finding_id", string>;

export interface TableClass {
  /** Text columns that can hold what a reporter wrote, or what someone wrote about it. Each gets a marker. */
  words?: string;
  /** Text columns that hold only ids, times, hashes, fixed terms, staff names, or what is in git or the config. */
  plain?: string;
  /** The column that says which record a row is about. Left out, the `words` of every row are private. */
  about?: string;
  /** A row to add, where the planted project has none of its own with every column of `words`. */
  row?(sample: Sample): object;
}

/** Columns with such a name are plain without being listed. */
export const PLAIN_BY_NAME = /_(id|at|on|by|hash|digest)$/;

const at = "2026-10-20T09:00:00.000Z";

/** Every text column of the store. Written from what each can hold, and on purpose not from the clearance rules. */
export const COLUMNS: Record<keyof Tables, TableClass> = {
  sources: { words: "gap", plain: "source_key woken", row: () => ({ source_key: "feed", woken: "no" }) },
  cursors: { words: "key value", plain: "source_key", row: () => ({ source_key: "feed", key: "k", value: "{}" }) },
  notices: { plain: "destination type status summary subjects error not_before" },
  notice_destinations: { plain: "destination" },
  noticed_matters: { plain: "destination kind subject" },
  own_posts: {
    words: "source source_scope source_id",
    row: () => ({ source: "a", source_scope: "b", source_id: "c" }),
  },
  kept_comments: {
    words: "source source_scope key url",
    row: () => ({ source: "a", source_scope: "b", number: 1, key: "c", url: "d" }),
  },
  tracker_commands: {
    words: "source source_scope url author text answer",
    plain: "stage",
    row: () => ({
      ...{ source: "a", source_scope: "b", comment_id: "1", number: 1, written_on: "issue", url: "c", written_at: at },
      ...{ author: "d", text: "e", stage: "done", tries: 1, answer: "f" },
    }),
  },
  tracker_closes: { plain: "stage" },
  tracker_switches: { plain: "source source_scope forge_time" },
  signals: {
    about: "signal_id",
    words: `source source_scope source_id source_url thread cluster_reason author language labels environment title
      inferred_problem evidence similar verbatim_excerpt`,
    plain:
      "boilerplate stated source_state status kind relevance critical reproduction chat_part author_role trust visibility",
  },
  signal_revisions: { about: "signal_id", words: "title verbatim_excerpt", plain: "visibility" },
  attachments: {
    about: "signal_id",
    words: "files",
    row: ({ signal_id }) => ({ signal_id, files: [{ name: "", text: "", failure: "" }], tries: 1 }),
  },
  source_pulls: {
    words: "source source_scope issue_scope issue url author",
    plain: "state visibility",
    row: () => ({
      ...{ source: "a", source_scope: "b", number: 1, issue_scope: "b", issue: "2" },
      ...{ author: "c", state: "open", visibility: "private" },
    }),
  },
  contributions: {
    words: "source source_scope branch closes proof",
    plain: "state head shown trust approved_by asked_by base verdict",
    row: () => ({
      ...{ source: "a", source_scope: "b", number: 1, state: "open", head: "c", branch: "d", updated_at: "" },
      ...{ from_fork: true, closes: [""], link_tried: false, proof: { notes: [""] } },
    }),
  },
  outdated_signals: { plain: "stage", row: ({ signal_id }) => ({ signal_id, stage: "place" }) },
  withheld_signals: {},
  forgotten: { plain: "fingerprint" },
  fingerprints: { plain: "salt" },

  signal_labels: { about: "signal_id", words: "mapped_from", plain: "kind relevance" },
  corrections: {
    about: "signal_id",
    words: "replaced",
    row: ({ signal_id }) => ({ signal_id, replaced: { basis: "" } }),
  },
  classifiers: { plain: "name" },
  screened_with: { plain: "setting digest" },
  heading_vectors: { plain: "content" },
  index_documents: { about: "signal_id", words: "source_id", plain: "source_state" },
  index_terms: {},
  index_state: {},
  signal_vectors: { plain: "model content" },
  vector_models: { plain: "model centre" },

  clusters: {
    about: "cluster_id",
    words: "title",
    plain: "status merged_into kind critical first_seen last_seen audience",
  },
  moves: { about: "cluster_id", words: "reason evidence", plain: "from to actor at" },
  regroupings: {
    about: "from_cluster",
    words: "reason evidence",
    plain: "action from_cluster to_cluster actor at undoes",
  },
  former_members: {},
  signal_lines: {},
  boilerplate_lines: { plain: "origin" },
  departures: {
    about: "signal_id",
    words: "cluster_reason",
    plain: "source_state",
    row: ({ signal_id, cluster_id }) => ({
      signal_id,
      cluster_id,
      cluster_reason: "",
      source_state: "open",
      last_move: 0,
    }),
  },
  decisions: { about: "cluster_id", words: "reason assessment review_trigger owner", plain: "decision lessons" },
  proposals: { about: "cluster_id", words: "proposed note", plain: "status model fingerprint footing lessons" },
  proposal_signals: {},

  tasks: { about: "task_id", words: "contract", plain: "status landed release release_commit" },
  attempts: {
    about: "task_id",
    words: "workspace failure files report proof",
    plain: "worker status base head lessons",
  },
  agent_runs: { about: "task_id", words: "log", plain: "role agent sandbox stop lessons" },
  patches: {},
  trial_merges: { about: "attempt_id", words: "judgement", plain: "target" },
  reviews: { about: "task_id", words: "report", plain: "head reviewer lessons" },
  waivers: {
    about: "task_id",
    words: "reason",
    plain: "head gate",
    row: ({ task_id }) => ({ task_id, head: "0", gate: "no_test", reason: "", waived_by: "ada", waived_at: at }),
  },
  pull_requests: {
    about: "task_id",
    words: "url objection skipped_checks change_requests title note",
    plain: "offered pushed published state foreign_head queued judged",
    row: ({ task_id }) => ({ task_id, offered: "0", state: "closed" }),
  },
  links: {},
  closings: {
    words: "scope issue",
    plain: "landed base",
    row: () => ({ landed: "0", scope: "a/b", issue: "1", noticed_at: at }),
  },
  closing_searches: { plain: "forge target" },
  verifications: { about: "task_id", words: "judgement", plain: "tag revision" },
  trimmed: { plain: "part" },

  outbox: { about: "cluster_id", words: "body error receipt", plain: "kind idempotency_key status asserts effects" },
  follow_ups: { plain: "relation" },
  original_reports: { plain: "evidence" },
  answers: { plain: "post_kind shown_since" },

  tracker_issues: {
    words: "source source_scope",
    plain: "opened_for shown labels closure closed_for obstacle",
    row: () => ({ source: "a", source_scope: "b", number: 1 }),
  },
  tracker_queue: {},

  model_calls: { words: "reason answer_text", plain: "purpose model outcome" },
  model_inputs: {},
  model_verdicts: { plain: "question verdict standing model at" },

  incidents: { words: "summary link files", plain: "faulty fix" },
  lesson_reviews: { plain: "from_commit to_commit reached" },
  lesson_findings: {
    about: "subject",
    words: "summary files failing_run passing_run",
    plain: "kind pattern faulty fix subject",
  },
  lesson_sightings: {},
  lesson_drafts: {
    words: "proposed note",
    row: ({ finding_id }) => ({ finding_id, proposed: { rule: "" }, drafted_on: "2026-10-20" }),
  },
  lesson_proofs: { plain: "claim fingerprint proof" },
  lesson_proposals: { about: "proposal_id", words: "proposed note", plain: "status offered" },
  lesson_trials: { plain: "verdict" },
  candidates: {
    about: "candidate_id",
    words: "scenario why draft_case answers",
    plain: "key origin entrypoint priority status",
  },

  migrations: {},
  leases: { plain: "subject holder" },
  step_failures: {
    words: "error hint",
    plain: "step subject",
    row: () => ({ step: "triage", subject: "triage", failures: 5, error: "", hint: "" }),
  },
  pauses: { words: "reason", plain: "activity", row: () => ({ activity: "publish", paused_by: "ada", paused_at: at }) },
  target: { plain: "branch" },
  restores: {},
  tokens: { plain: "hash kind name actor roles clearance" },
  idempotency_keys: {
    words: "answer",
    plain: "holder",
    row: () => ({ key_hash: "k", request_hash: "r", expires_at: at }),
  },
};
