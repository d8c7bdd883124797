import type { Migration } from "./migration.ts";

export const lessonReviews: Migration = ({ sequence }) => [
  `create table incidents (
    incident_id text primary key,
    summary text not null,
    link text,
    faulty text,
    fix text,
    files text not null,
    happened_at text not null,
    reported_by text not null
  )`,
  `create table lesson_reviews (
    sequence ${sequence},
    review_id text not null unique,
    from_commit text,
    to_commit text,
    reached text,
    commits integer not null,
    reviewed_on text not null,
    reviewed_at text not null,
    reviewed_by text not null
  )`,
  `create table lesson_findings (
    finding_id text primary key,
    kind text not null,
    pattern text not null,
    summary text not null,
    files text not null,
    faulty text,
    fix text,
    subject text,
    failing_run text,
    passing_run text,
    happened_at text not null
  )`,
  `create table lesson_sightings (
    lesson_id text not null,
    finding_id text not null references lesson_findings,
    seen_on text not null,
    proposal_id text,
    primary key (lesson_id, finding_id)
  )`,
  `create table lesson_drafts (
    finding_id text primary key references lesson_findings,
    proposed text,
    note text,
    drafted_on text not null
  )`,
];
