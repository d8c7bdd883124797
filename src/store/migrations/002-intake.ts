import type { Migration } from "./migration.ts";

export type IntakeTables = Record<never, never>;

export const intake: Migration = () => [];
