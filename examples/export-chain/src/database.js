import { join } from "node:path";

// Node 20 has no SQLite of its own, so there the example borrows Hearsay's.
const { DatabaseSync } = await import("node:sqlite").catch(() => import("@photostructure/sqlite"));

export function openDatabase(folder) {
  const database = new DatabaseSync(join(folder, "shop.db"));
  database.exec(`
    PRAGMA busy_timeout = 5000;
    CREATE TABLE IF NOT EXISTS exports (id TEXT PRIMARY KEY, state TEXT NOT NULL, orders INTEGER);
  `);
  return database;
}
