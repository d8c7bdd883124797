import type { Migration } from "./migration.ts";

/** That the text of a merged change closes one issue. The issue may be collected only later. */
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

export interface LinkTables {
  /** The attempts that stand for a person's merged fix. */
  links: { attempt_id: string };
  closings: Closing;
  /** How far each forge has been searched for closings. */
  closing_searches: { forge: string; target: string; searched_at: string };
}

export const links: Migration = () => [
  "create table links (attempt_id text primary key references attempts)",
  `create table closings (
    landed text not null,
    base text,
    pull integer,
    scope text not null,
    issue text not null,
    noticed_at text not null,
    primary key (landed, scope, issue)
  )`,
  "create table closing_searches (forge text primary key, target text not null, searched_at text not null)",
];
