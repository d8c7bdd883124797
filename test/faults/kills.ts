import { expect } from "vitest";
import { checkInvariants, watchHolders } from "./invariants.ts";
import type { Boundary } from "./protocol.ts";
import type { Scene } from "./scene.ts";

const MOST_WORKERS = 500;

/**
 * A kill just after one commit leaves the same records as a kill just before the next. So, unless all are asked for,
 * it is made only where something outside happens in between. A kill at a step's start is tried on SQLite alone.
 */
function isDeadly({ at, step, name }: Boundary, isSqlite: boolean) {
  if (process.env.HEARSAY_KILLS === "all") return true;
  const writes = !name.includes(`${at} #`);
  return (at === "begin" && isSqlite) || (writes && (at === "commit" || (at === "stored" && step === "deliver")));
}

/** Takes the loop to its end, killing each new worker at the first boundary where none has died yet. */
export async function killAtEveryBoundary(scene: Scene, isSqlite: boolean) {
  const checkHolders = watchHolders(scene);
  const killedAt = new Set<string>();
  for (let started = 0; started < MOST_WORKERS && (await scene.maintain()) !== "closed"; started++) {
    const worker = scene.startWorker();
    for (let boundary = await worker.next(); boundary; boundary = await worker.next()) {
      checkHolders(worker, boundary);
      if (!isDeadly(boundary, isSqlite) || killedAt.has(boundary.name)) continue;
      killedAt.add(boundary.name);
      await worker.kill();
    }
    expect(worker.errors).toEqual([]);
    await checkInvariants(scene).catch((error) => {
      throw new Error(`After a kill at "${[...killedAt].at(-1)}": ${error.message}`, { cause: error });
    });
    if (!worker.wasKilled && (await scene.maintain()) !== "closed") {
      const { next } = await scene.call("status", {});
      expect(next, "The loop is stuck").toBe("hearsay run --once");
    }
  }
  return [...killedAt];
}
