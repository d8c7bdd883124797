import type { Migration } from "./migration.ts";

export type GroupingTables = Record<never, never>;

export const grouping: Migration = () => [];
