import { expect, test } from "vitest";
import { newDatabase } from "../support/postgres.ts";
import { buildWorker } from "./build.ts";
import { checkFinished } from "./invariants.ts";
import { killAtEveryBoundary } from "./kills.ts";
import { setScene } from "./scene.ts";

const LOOP = [
  "collect",
  "group",
  "work",
  "expire",
  "prove",
  "review",
  "merge",
  "release",
  "verify",
  "notify",
  "deliver",
];
const workerFile = await buildWorker();

test.for(["SQLite", "PostgreSQL"])(
  "on %s, the loop finishes though a process is killed at every boundary",
  { timeout: 1_800_000 },
  async (database, context) => {
    const scene = await setScene(workerFile, database === "PostgreSQL" ? await newDatabase(context) : undefined);
    const killedAt = await killAtEveryBoundary(scene, database === "SQLite");
    await checkFinished(scene);
    expect(LOOP.filter((step) => !killedAt.some((name) => name.startsWith(`${step} commit`)))).toEqual([]);
  },
);
