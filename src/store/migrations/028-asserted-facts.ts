import type { Migration } from "./migration.ts";

// Git allows a quotation mark in a tag, but no backslash or control character.
const RELEASED = `'{"fact":"released","task_id":"' || t.task_id || '","tag":"' || replace(t.release, '"', '\\"')
  || '","commit":' || coalesce('"' || t.release_commit || '"', 'null') || '}'`;

/** Messages that are in the outbox already get the facts that their records show. */
export const assertedFacts: Migration = () => [
  "alter table tasks add column release_commit text",
  `update tasks set release_commit =
    (select revision from verifications v where v.task_id = tasks.task_id and v.tag = tasks.release)`,
  "create table original_reports (task_id text primary key references tasks, evidence text not null)",
  "alter table outbox add column withdrawn_at text",
  "alter table outbox add column asserts text not null default '[]'",
  `update outbox set asserts = '[{"fact":"in_problem","cluster_id":"' || cluster_id || '"}' || coalesce(
    (select ',' || ${RELEASED} from tasks t where t.task_id = outbox.task_id), ''
  ) || ']' where task_id is not null`,
  `update outbox set asserts = '[{"fact":"needs_evidence","cluster_id":"' || cluster_id || '"}]' where kind = 'question'`,
  `update outbox set asserts = coalesce(
    (select '[{"fact":"older_version","task_id":"' || t.task_id || '"},' || ${RELEASED} || ']'
      from signals reader, signals s, follow_ups f, tasks t
      where reader.signal_id = outbox.signal_id and s.cluster_id = reader.cluster_id and f.signal_id = s.signal_id
        and t.task_id = f.task_id and t.release is not null
      order by f.signal_id limit 1),
    '[{"fact":"older_version","task_id":""}]'
  ) where kind = 'reply' and task_id is null`,
];
