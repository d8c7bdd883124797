import type { Migration } from "./migration.ts";

export const pullRequests: Migration = () => [
  `create table pull_requests (
    task_id text primary key references tasks (task_id),
    offered text not null,
    pushed text,
    published text,
    number integer,
    url text,
    state text not null,
    foreign_head text,
    objection text,
    queued text
  )`,
];
