import type { Migration } from "./migration.ts";

export const target: Migration = () => ["create table target (id integer primary key, branch text not null)"];
