-- The store's tables at format 43, in SQLite's spelling. `npm run snapshots` writes this file from the migrations.

create table agent_runs (
  "run_id" text,
  "task_id" text not null references tasks,
  "cluster_id" text not null references clusters,
  "role" text not null,
  "agent" text not null,
  "sandbox" text not null,
  "stop" text,
  "reserved_usd" double precision not null,
  "cost_usd" double precision,
  "input_tokens" bigint,
  "output_tokens" bigint,
  "started_at" text not null,
  "log" text not null,
  "lessons" text,
  primary key (run_id)
);
create index agent_runs_by_cluster on agent_runs (cluster_id);
create index agent_runs_by_start on agent_runs (started_at);

create table answers (
  "signal_id" text references signals,
  "post_kind" text not null,
  "revision" integer not null,
  "shown_since" text not null,
  "read_by" text,
  primary key (signal_id)
);

create table attachments (
  "signal_id" text references signals,
  "files" text not null,
  "tries" integer not null,
  "retry_at" text,
  primary key (signal_id)
);

create table attempts (
  "attempt_id" text,
  "task_id" text not null references tasks,
  "cluster_id" text not null references clusters,
  "number" integer not null,
  "worker" text not null,
  "workspace" text,
  "lease_token" integer not null,
  "status" text not null,
  "failure" text,
  "base" text not null,
  "head" text,
  "files" text not null,
  "started_at" text not null,
  "ended_at" text,
  "report" text,
  "proof" text,
  "lessons" text,
  "from_diff" integer not null default 0,
  primary key (attempt_id),
  unique (task_id, number)
);
create index attempts_by_cluster on attempts (cluster_id);
create index attempts_by_start on attempts (started_at);

create table boilerplate_lines (
  "line" integer,
  "origin" text not null,
  primary key (line)
);

create table candidates (
  "candidate_id" text,
  "key" text not null,
  "origin" text not null,
  "entrypoint" text not null,
  "scenario" text not null,
  "why" text not null,
  "score" double precision not null,
  "priority" text not null,
  "draft_case" text not null,
  "status" text not null,
  "proposed_at" text not null,
  "decided_by" text,
  "decided_on" text,
  "answers" text,
  primary key (candidate_id)
);

create table classifiers (
  "name" text,
  "labels_version" integer not null,
  "learnt_version" integer not null,
  "format" integer not null,
  "weights" blob,
  primary key (name)
);

create table closing_searches (
  "forge" text,
  "target" text not null,
  "searched_at" text not null,
  primary key (forge)
);

create table closings (
  "landed" text not null,
  "base" text,
  "pull" integer,
  "scope" text not null,
  "issue" text not null,
  "noticed_at" text not null,
  primary key (landed, scope, issue)
);

create table clusters (
  "cluster_id" text,
  "status" text not null,
  "task_id" text,
  "merged_into" text references clusters,
  "created_at" text not null,
  "title" text not null,
  "kind" text not null,
  "critical" text,
  "reports" integer not null,
  "people" integer not null,
  "first_seen" text not null,
  "last_seen" text not null,
  "rank" double precision not null,
  "audience" text not null default 'private',
  primary key (cluster_id)
);
create index clusters_by_attention on clusters ( (case when status in ('clustered', 'triaged', 'reopened', 'rollback_required') and (reports > 0 or status <> 'clustered') then 0 else 1 end), rank desc, cluster_id ) where merged_into is null;
create index clusters_by_status on clusters (status, rank);
create index clusters_critical on clusters (rank) where critical is not null;
create index clusters_for_internal on clusters ((case when status in ('clustered', 'triaged', 'reopened', 'rollback_required') and (reports > 0 or status <> 'clustered') then 0 else 1 end), rank desc, cluster_id) where merged_into is null and audience <> 'private';
create index clusters_for_public on clusters ((case when status in ('clustered', 'triaged', 'reopened', 'rollback_required') and (reports > 0 or status <> 'clustered') then 0 else 1 end), rank desc, cluster_id) where merged_into is null and audience = 'public';
create index clusters_merged on clusters (merged_into) where merged_into is not null;
create index clusters_reported on clusters (status, merged_into, reports) where merged_into is null and reports > 0;

create table contributions (
  "source" text not null,
  "source_scope" text not null,
  "number" integer not null,
  "state" text not null,
  "head" text not null,
  "branch" text not null,
  "from_fork" integer not null,
  "updated_at" text not null,
  "closes" text not null,
  "shown" text,
  "link_tried" integer not null,
  "trust" text,
  "examined_at" text,
  "approved_by" text,
  "asked_by" text,
  "base" text,
  "verdict" text,
  "proof" text,
  "proven_at" text,
  primary key (source, source_scope, number)
);

create table corrections (
  "sequence" integer,
  "signal_id" text not null references signals,
  "replaced" text not null,
  primary key (sequence)
);
create index corrections_by_signal on corrections (signal_id);

create table cursors (
  "source_key" text not null,
  "key" text not null,
  "value" text not null,
  primary key (source_key, key)
);

create table decisions (
  "sequence" integer,
  "decision_id" text not null,
  "cluster_id" text not null references clusters,
  "decision" text not null,
  "reason" text not null,
  "assessment" text not null,
  "review_trigger" text not null,
  "owner" text not null,
  "decided_by" text not null,
  "decided_at" text not null,
  "lessons" text,
  primary key (sequence),
  unique (decision_id)
);
create index decisions_by_cluster on decisions (cluster_id);

create table departures (
  "signal_id" text references signals,
  "cluster_id" text not null,
  "cluster_reason" text,
  "source_state" text not null,
  "last_move" integer not null,
  primary key (signal_id)
);

create table fingerprints (
  "batch_id" text,
  "salt" text not null,
  "entries" blob not null,
  primary key (batch_id)
);

create table follow_ups (
  "signal_id" text references signals,
  "task_id" text not null references tasks,
  "relation" text not null,
  primary key (signal_id)
);

create table forgotten (
  "fingerprint" text,
  primary key (fingerprint)
);

create table former_members (
  "cluster_id" text not null,
  "signal_id" text not null,
  primary key (cluster_id, signal_id)
);
create index former_members_by_signal on former_members (signal_id);

create table heading_vectors (
  "signal_id" text references signals,
  "content" text not null,
  "vector" blob not null,
  primary key (signal_id)
);

create table idempotency_keys (
  "key_hash" text,
  "request_hash" text not null,
  "holder" text,
  "answer" text,
  "expires_at" text not null,
  "held_until" bigint not null default 0,
  primary key (key_hash)
);
create index idempotency_keys_by_expiry on idempotency_keys (expires_at);
create index idempotency_keys_with_answers on idempotency_keys (key_hash) where answer is not null;

create table incidents (
  "incident_id" text,
  "summary" text not null,
  "link" text,
  "faulty" text,
  "fix" text,
  "files" text not null,
  "happened_at" text not null,
  "reported_by" text not null,
  primary key (incident_id)
);

create table index_documents (
  "document" integer,
  "signal_id" text not null references signals,
  "source_id" text not null,
  "created_at" text not null,
  "source_state" text not null,
  "vector" blob not null,
  "words" integer,
  "titled" integer not null default 0,
  primary key (document),
  unique (signal_id)
);
create index index_documents_outdated on index_documents (document) where words is null;

create table index_state (
  "posted" integer not null,
  "generation" integer not null
);

create table index_terms (
  "term" integer,
  "documents" integer not null,
  "postings" blob not null,
  primary key (term)
);

create table kept_comments (
  "source" text not null,
  "source_scope" text not null,
  "number" integer not null,
  "key" text not null,
  "comment_id" text,
  "url" text,
  "body_digest" text,
  "posting_at" text,
  primary key (source, source_scope, number, key)
);

create table leases (
  "subject" text,
  "holder" text not null,
  "token" integer not null,
  "expires_at" bigint not null,
  primary key (subject)
);

create table lesson_drafts (
  "finding_id" text references lesson_findings,
  "proposed" text,
  "note" text,
  "drafted_on" text not null,
  primary key (finding_id)
);

create table lesson_findings (
  "finding_id" text,
  "kind" text not null,
  "pattern" text not null,
  "summary" text not null,
  "files" text not null,
  "faulty" text,
  "fix" text,
  "subject" text,
  "failing_run" text,
  "passing_run" text,
  "happened_at" text not null,
  primary key (finding_id)
);

create table lesson_proofs (
  "claim" text,
  "fingerprint" text not null,
  "proof" text not null,
  primary key (claim)
);

create table lesson_proposals (
  "sequence" integer,
  "proposal_id" text not null,
  "status" text not null,
  "proposed" text not null,
  "settled_by" text,
  "note" text,
  "offered" text,
  primary key (sequence),
  unique (proposal_id)
);
create index lesson_proposals_by_status on lesson_proposals (status);

create table lesson_reviews (
  "sequence" integer,
  "review_id" text not null,
  "from_commit" text,
  "to_commit" text,
  "reached" text,
  "commits" integer not null,
  "reviewed_on" text not null,
  "reviewed_at" text not null,
  "reviewed_by" text not null,
  primary key (sequence),
  unique (review_id)
);

create table lesson_sightings (
  "lesson_id" text not null,
  "finding_id" text not null references lesson_findings,
  "seen_on" text not null,
  "proposal_id" text,
  primary key (lesson_id, finding_id)
);

create table lesson_trials (
  "trial_id" text,
  "verdict" text not null,
  primary key (trial_id)
);

create table links (
  "attempt_id" text references attempts,
  primary key (attempt_id)
);

create table migrations (
  "version" integer,
  "applied_at" text not null,
  primary key (version)
);

create table model_calls (
  "sequence" integer,
  "purpose" text not null,
  "model" text not null,
  "settings_hash" text not null,
  "input_hash" text not null,
  "started_at" text not null,
  "outcome" text not null,
  "reserved_usd" double precision not null,
  "cost_usd" double precision,
  "input_tokens" integer,
  "output_tokens" integer,
  "reason" text not null,
  "answer_text" text,
  primary key (sequence)
);
create index model_calls_by_input on model_calls (input_hash);
create index model_calls_by_time on model_calls (started_at);

create table model_inputs (
  "signal_id" text not null,
  "call" integer not null references model_calls,
  primary key (call, signal_id)
);
create index model_inputs_by_signal on model_inputs (signal_id);

create table model_verdicts (
  "question" text not null,
  "signal_id" text not null,
  "revision" integer not null,
  "verdict" text not null,
  "standing" text not null,
  "model" text not null,
  "at" text not null,
  primary key (question, signal_id)
);

create table moves (
  "sequence" integer,
  "cluster_id" text not null references clusters,
  "task_id" text,
  "from" text not null,
  "to" text not null,
  "actor" text not null,
  "at" text not null,
  "reason" text not null,
  "evidence" text not null,
  primary key (sequence)
);
create index moves_by_cluster on moves (cluster_id);

create table notice_destinations (
  "destination" text,
  "started_at" text not null,
  "digested_at" text,
  primary key (destination)
);

create table noticed_matters (
  "destination" text not null,
  "matter_id" text not null,
  "kind" text not null,
  "subject" text not null,
  "notice_id" text not null,
  primary key (destination, matter_id)
);

create table notices (
  "sequence" integer,
  "notice_id" text not null,
  "destination" text not null,
  "type" text not null,
  "status" text not null,
  "summary" text not null,
  "subjects" text not null,
  "tries" integer not null,
  "error" text,
  "not_before" text,
  "created_at" text not null,
  "sent_at" text,
  primary key (sequence),
  unique (notice_id)
);
create index notices_by_destination on notices (destination, status);

create table original_reports (
  "task_id" text references tasks,
  "evidence" text not null,
  primary key (task_id)
);

create table outbox (
  "outbox_id" text,
  "kind" text not null,
  "idempotency_key" text not null,
  "status" text not null,
  "cluster_id" text not null references clusters,
  "task_id" text references tasks,
  "signal_id" text not null references signals,
  "body" text not null,
  "approved_by" text,
  "tries" integer not null,
  "retry_at" text,
  "error" text,
  "receipt" text,
  "created_at" text not null,
  "sent_at" text,
  "withdrawn_at" text,
  "asserts" text not null default '[]',
  "effects" text not null default '[]',
  primary key (outbox_id),
  unique (idempotency_key)
);
create index outbox_by_cluster on outbox (cluster_id);
create index outbox_by_signal on outbox (signal_id);
create index outbox_by_status on outbox (status);

create table outdated_signals (
  "signal_id" text references signals,
  "stage" text not null,
  "cluster_id" text,
  primary key (signal_id)
);
create index outdated_signals_by_stage on outdated_signals (stage);

create table own_posts (
  "source" text not null,
  "source_scope" text not null,
  "source_id" text not null,
  primary key (source, source_scope, source_id)
);

create table patches (
  "attempt_id" text references attempts,
  "bundle" blob not null,
  primary key (attempt_id)
);

create table pauses (
  "activity" text,
  "paused_by" text not null,
  "paused_at" text not null,
  "reason" text,
  primary key (activity)
);

create table proposal_signals (
  "proposal_id" text not null references proposals (proposal_id),
  "signal_id" text not null references signals,
  primary key (proposal_id, signal_id)
);
create index proposals_by_signal on proposal_signals (signal_id);

create table proposals (
  "sequence" integer,
  "proposal_id" text not null,
  "cluster_id" text not null references clusters,
  "status" text not null,
  "model" text,
  "cost_usd" double precision,
  "proposed" text,
  "note" text,
  "decision_id" text,
  "settled_by" text,
  "created_at" text not null,
  "fingerprint" text not null,
  "footing" text not null,
  "lessons" text,
  primary key (sequence),
  unique (proposal_id)
);
create index proposals_by_cluster on proposals (cluster_id);
create index proposals_by_status on proposals (status);
create index proposals_by_time on proposals (created_at);

create table pull_requests (
  "task_id" text references tasks (task_id),
  "offered" text not null,
  "pushed" text,
  "published" text,
  "number" integer,
  "url" text,
  "state" text not null,
  "foreign_head" text,
  "objection" text,
  "queued" text,
  "skipped_checks" text not null default '[]',
  "change_requests" text not null default '[]',
  "judged" text not null default '{}',
  "policy_digest" text,
  "title" text,
  "note" text,
  primary key (task_id)
);

create table regroupings (
  "sequence" integer,
  "action" text not null,
  "from_cluster" text not null references clusters,
  "to_cluster" text not null references clusters,
  "evidence" text not null,
  "actor" text not null,
  "at" text not null,
  "reason" text not null,
  "change_id" text not null default '',
  "undoes" text,
  primary key (sequence)
);
create index regroupings_by_origin on regroupings (from_cluster);
create index regroupings_by_target on regroupings (to_cluster);

create table restores (
  "restore_id" text,
  "taken_at" text not null,
  "restored_at" text not null,
  "restored_by" text not null,
  primary key (restore_id)
);

create table reviews (
  "sequence" integer,
  "review_id" text not null,
  "task_id" text not null references tasks,
  "attempt_id" text not null references attempts,
  "head" text not null,
  "contract_digest" text not null,
  "policy_digest" text not null,
  "reviewer" text not null,
  "report" text not null,
  "reviewed_at" text not null,
  "lessons" text,
  "forge_id" text,
  "withdrawn_at" text,
  primary key (sequence),
  unique (review_id)
);
create index reviews_by_task on reviews (task_id);

create table screened_with (
  "setting" text,
  "digest" text not null,
  primary key (setting)
);

create table signal_labels (
  "signal_id" text references signals,
  "kind" text,
  "relevance" text,
  "corrected_by" text,
  "labelled_at" text not null,
  "mapped_from" text,
  primary key (signal_id)
);

create table signal_lines (
  "line" integer not null,
  "signal_id" text not null references signals,
  primary key (line, signal_id)
);
create index signal_lines_by_signal on signal_lines (signal_id);

create table signal_revisions (
  "signal_id" text not null references signals,
  "revision" integer not null,
  "title" text not null,
  "verbatim_excerpt" text not null,
  "source_updated_at" text,
  "observed_at" text not null,
  "visibility" text,
  primary key (signal_id, revision)
);

create table signal_vectors (
  "signal_id" text references signals,
  "model" text not null,
  "content" text not null,
  "created_at" text not null,
  "compared" integer not null,
  "sketch" blob not null,
  "vector" blob not null,
  primary key (signal_id)
);
create index signal_vectors_by_time on signal_vectors (created_at);

create table signals (
  "signal_id" text,
  "source" text not null,
  "source_scope" text not null,
  "source_id" text not null,
  "source_url" text,
  "thread" text not null,
  "source_state" text not null,
  "historical" integer not null,
  "created_at" text not null,
  "source_updated_at" text,
  "observed_at" text not null,
  "revision" integer not null,
  "content_hash" text not null,
  "needs_grouping" integer not null,
  "status" text not null,
  "cluster_id" text references clusters,
  "cluster_reason" text,
  "pinned" integer not null,
  "kind" text not null,
  "relevance" text not null,
  "labelled_by" text not null,
  "confidence" double precision not null,
  "critical" text,
  "reproduction" text not null,
  "author" text not null,
  "author_role" text not null,
  "trust" text not null,
  "visibility" text not null,
  "language" text not null,
  "labels" text not null,
  "environment" text not null,
  "title" text not null,
  "inferred_problem" text not null,
  "evidence" text not null,
  "similar" text not null,
  "verbatim_excerpt" text not null,
  "chat_part" text,
  "chat_chance" double precision,
  "statement_id" text,
  "stated" text,
  "votes" integer not null default 0,
  "boilerplate" text not null default '[]',
  primary key (signal_id),
  unique (source, source_scope, source_id)
);
create index signals_asking on signals (created_at, source_id) where chat_part = 'question';
create index signals_by_cluster on signals (cluster_id);
create index signals_by_discord_id on signals (source_id) where source = 'discord';
create index signals_by_source on signals (source, visibility, author_role, historical, relevance, observed_at);
create index signals_by_speaker on signals (source, author, thread, created_at, source_id, chat_part) where chat_part is not null;
create index signals_by_statement on signals (statement_id) where statement_id is not null;
create index signals_by_thread on signals (source, thread, source_scope);
create index signals_by_url on signals (source_url) where source_url is not null;
create index signals_in_doubt on signals (created_at) where relevance = 'uncertain' and historical = 0;
create index signals_in_order on signals (created_at, source_id);
create index signals_to_classify on signals (signal_id) where status = 'observed';
create index signals_to_group on signals (created_at, source_id) where needs_grouping = 1;
create index signals_unchecked on signals (relevance, created_at, confidence, visibility) where relevance <> 'relevant' and labelled_by <> 'person' and historical = 0 and author_role in ('reporter', 'staff') and (author_role = 'reporter' or thread = source_id and title <> '') and status <> 'observed' and content_hash <> 'erased';

create table source_pulls (
  "source" text not null,
  "source_scope" text not null,
  "number" integer not null,
  "issue_scope" text not null,
  "issue" text not null,
  "url" text,
  "author" text not null,
  "state" text not null,
  "visibility" text not null,
  "source_updated_at" text,
  primary key (source, source_scope, number, issue_scope, issue)
);
create index source_pulls_by_issue on source_pulls (issue, issue_scope, source);

create table sources (
  "source_key" text,
  "collected_at" text,
  "swept_at" text,
  "woken" text not null,
  "gap" text,
  primary key (source_key)
);

create table step_failures (
  "step" text not null,
  "subject" text not null,
  "failures" integer not null,
  "error" text not null,
  "hint" text not null,
  "retry_at" text,
  primary key (step, subject)
);

create table target (
  "id" integer,
  "branch" text not null,
  primary key (id)
);

create table tasks (
  "task_id" text,
  "cluster_id" text not null references clusters,
  "decision_id" text not null references decisions (decision_id),
  "contract" text not null,
  "status" text not null,
  "started_by" text,
  "landed" text,
  "release" text,
  "created_at" text not null,
  "ended_at" text,
  "release_commit" text,
  primary key (task_id)
);
create unique index one_open_task on tasks (cluster_id) where ended_at is null;
create index tasks_by_cluster on tasks (cluster_id);

create table tokens (
  "hash" text,
  "kind" text not null,
  "name" text not null,
  "actor" text not null,
  "roles" text not null,
  "clearance" text not null,
  "created_by" text not null,
  "created_at" text not null,
  "expires_at" text not null,
  "revoked_at" text,
  primary key (hash)
);
create unique index tokens_by_name on tokens (name) where revoked_at is null;

create table tracker_closes (
  "signal_id" text references signals,
  "stage" text not null,
  primary key (signal_id)
);
create index tracker_closes_by_stage on tracker_closes (stage);

create table tracker_commands (
  "source" text not null,
  "source_scope" text not null,
  "comment_id" text not null,
  "number" integer not null,
  "written_on" text not null,
  "url" text not null,
  "written_at" text not null,
  "author" text not null,
  "text" text not null,
  "stage" text not null,
  "tries" integer not null,
  "answer" text,
  primary key (source, source_scope, comment_id)
);
create index tracker_commands_by_stage on tracker_commands (stage);

create table tracker_issues (
  "source" text not null,
  "source_scope" text not null,
  "number" integer not null,
  "opened_for" text,
  "unquoted_at" text,
  "duplicate_of" integer,
  "shown" text,
  "updates" integer not null default 0,
  "updated_at" text,
  "labels" text not null default '{}',
  "closure" text,
  "closed_for" text,
  "obstacle" text,
  primary key (source, source_scope, number)
);
create index tracker_issues_opened on tracker_issues (opened_for) where opened_for is not null;

create table tracker_queue (
  "signal_id" text,
  "changes" integer not null,
  "asked" integer not null,
  primary key (signal_id)
);

create table tracker_switches (
  "source" text not null,
  "source_scope" text not null,
  "switched_at" text not null,
  "forge_time" text not null,
  "last_comment_id" text not null,
  primary key (source, source_scope)
);

create table trial_merges (
  "sequence" integer,
  "attempt_id" text not null references attempts,
  "target" text not null,
  "policy_digest" text not null,
  "judgement" text not null,
  "checked_at" text not null,
  primary key (sequence),
  unique (attempt_id, target, policy_digest)
);

create table trimmed (
  "task_id" text not null references tasks,
  "part" text not null,
  "trimmed_at" text not null,
  primary key (task_id, part)
);

create table vector_models (
  "model" text,
  "centre" text not null,
  primary key (model)
);

create table verifications (
  "task_id" text not null references tasks,
  "tag" text not null,
  "revision" text not null,
  "judgement" text not null,
  "checked_at" text not null,
  primary key (task_id, tag)
);

create table waivers (
  "task_id" text not null references tasks,
  "head" text not null,
  "gate" text not null,
  "reason" text not null,
  "waived_by" text not null,
  "waived_at" text not null,
  primary key (task_id, head, gate)
);

create table withheld_signals (
  "signal_id" text references signals,
  primary key (signal_id)
);
