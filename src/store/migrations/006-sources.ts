import type { Migration } from "./migration.ts";

export interface SourceTables {
  sources: {
    source_key: string;
    collected_at: string | null;
    swept_at: string | null;
    /** What a webhook or a gateway has asked for since the last collection began. */
    woken: "no" | "read" | "sweep";
    /** What the last collection could not read, on one line. */
    gap: string | null;
  };
  /** `value` is JSON. */
  cursors: { source_key: string; key: string; value: string };
  own_posts: { source: string; source_scope: string; source_id: string };
}

export const sources: Migration = () => [
  "create table sources (source_key text primary key, collected_at text, swept_at text, woken text not null, gap text)",
  "create table cursors (source_key text not null, key text not null, value text not null, primary key (source_key, key))",
  `create table own_posts (
    source text not null,
    source_scope text not null,
    source_id text not null,
    primary key (source, source_scope, source_id)
  )`,
];
