import type { Migration } from "./migration.ts";

export const records: Migration = ({ sequence, binary }) => [
  `create table clusters (
    cluster_id text primary key,
    status text not null,
    task_id text,
    merged_into text references clusters,
    created_at text not null,
    title text not null,
    kind text not null,
    critical text,
    reports integer not null,
    people integer not null,
    first_seen text not null,
    last_seen text not null,
    rank double precision not null
  )`,
  "create index clusters_by_status on clusters (status, rank)",
  "create index clusters_merged on clusters (merged_into) where merged_into is not null",

  `create table signals (
    signal_id text primary key,
    source text not null,
    source_scope text not null,
    source_id text not null,
    source_url text,
    thread text not null,
    source_state text not null,
    historical integer not null,
    created_at text not null,
    source_updated_at text,
    observed_at text not null,
    revision integer not null,
    content_hash text not null,
    needs_grouping integer not null,
    status text not null,
    cluster_id text references clusters,
    cluster_reason text,
    pinned integer not null,
    kind text not null,
    relevance text not null,
    labelled_by text not null,
    confidence double precision not null,
    critical text,
    reproduction text not null,
    author text not null,
    author_role text not null,
    trust text not null,
    visibility text not null,
    language text not null,
    labels text not null,
    environment text not null,
    title text not null,
    inferred_problem text not null,
    evidence text not null,
    "similar" text not null,
    verbatim_excerpt text not null,
    unique (source, source_scope, source_id)
  )`,
  "create index signals_by_cluster on signals (cluster_id)",
  "create index signals_by_thread on signals (source, source_scope, thread)",
  "create index signals_to_classify on signals (signal_id) where status = 'observed'",
  "create index signals_to_group on signals (created_at, source_id) where needs_grouping = 1",

  `create table signal_revisions (
    signal_id text not null references signals,
    revision integer not null,
    title text not null,
    verbatim_excerpt text not null,
    source_updated_at text,
    observed_at text not null,
    primary key (signal_id, revision)
  )`,

  `create table moves (
    sequence ${sequence},
    cluster_id text not null references clusters,
    task_id text,
    "from" text not null,
    "to" text not null,
    actor text not null,
    at text not null,
    reason text not null,
    evidence text not null
  )`,
  "create index moves_by_cluster on moves (cluster_id)",

  `create table decisions (
    sequence ${sequence},
    decision_id text not null unique,
    cluster_id text not null references clusters,
    decision text not null,
    reason text not null,
    assessment text not null,
    review_trigger text not null,
    owner text not null,
    decided_by text not null,
    decided_at text not null
  )`,
  "create index decisions_by_cluster on decisions (cluster_id)",

  `create table tasks (
    task_id text primary key,
    cluster_id text not null references clusters,
    decision_id text not null references decisions (decision_id),
    contract text not null,
    status text not null,
    started_by text,
    landed text,
    release text,
    created_at text not null,
    ended_at text
  )`,
  "create unique index one_open_task on tasks (cluster_id) where ended_at is null",

  `create table attempts (
    attempt_id text primary key,
    task_id text not null references tasks,
    cluster_id text not null references clusters,
    number integer not null,
    worker text not null,
    workspace text,
    lease_token integer not null,
    status text not null,
    failure text,
    base text not null,
    head text,
    files text not null,
    started_at text not null,
    ended_at text,
    report text,
    proof text,
    unique (task_id, number)
  )`,
  "create index attempts_by_cluster on attempts (cluster_id)",
  "create index attempts_by_start on attempts (started_at)",

  `create table patches (attempt_id text primary key references attempts, bundle ${binary} not null)`,

  `create table trial_merges (
    sequence ${sequence},
    attempt_id text not null references attempts,
    target text not null,
    policy_digest text not null,
    judgement text not null,
    checked_at text not null,
    unique (attempt_id, target, policy_digest)
  )`,

  `create table reviews (
    sequence ${sequence},
    review_id text not null unique,
    task_id text not null references tasks,
    attempt_id text not null references attempts,
    head text not null,
    contract_digest text not null,
    policy_digest text not null,
    reviewer text not null,
    report text not null,
    reviewed_at text not null
  )`,
  "create index reviews_by_task on reviews (task_id)",

  `create table waivers (
    task_id text not null references tasks,
    head text not null,
    gate text not null,
    reason text not null,
    waived_by text not null,
    waived_at text not null,
    primary key (task_id, head, gate)
  )`,

  `create table verifications (
    task_id text not null references tasks,
    tag text not null,
    revision text not null,
    judgement text not null,
    checked_at text not null,
    primary key (task_id, tag)
  )`,

  `create table outbox (
    outbox_id text primary key,
    kind text not null,
    idempotency_key text not null unique,
    status text not null,
    cluster_id text not null references clusters,
    task_id text references tasks,
    signal_id text not null references signals,
    body text not null,
    approved_by text,
    tries integer not null,
    retry_at text,
    error text,
    receipt text,
    created_at text not null,
    sent_at text
  )`,
  "create index outbox_by_status on outbox (status)",
  "create index outbox_by_cluster on outbox (cluster_id)",

  `create table leases (
    subject text primary key,
    holder text not null,
    token integer not null,
    expires_at bigint not null
  )`,

  `create table step_failures (
    step text not null,
    subject text not null,
    failures integer not null,
    error text not null,
    hint text not null,
    retry_at text,
    primary key (step, subject)
  )`,
];
