import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { buildWorker } from "./build.ts";
import { checkFinished } from "./invariants.ts";
import { killAtEveryBoundary } from "./kills.ts";
import { setScene } from "./scene.ts";
import { simulate } from "./simulation.ts";

let built: Awaited<ReturnType<typeof buildWorker>>;
beforeAll(async () => {
  built = await buildWorker();
});
afterAll(() => built?.remove());

describe.for(["sqlite"])("on %s", () => {
  test("a kill at every boundary", { timeout: 900_000 }, async () => {
    const scene = await setScene(built.file);
    const killedAt = await killAtEveryBoundary(scene);
    console.log(killedAt.length, killedAt.join("\n"));
    await checkFinished(scene);
  });
  test.for([1,2,3])("seed %i", { timeout: 900_000 }, async (seed) => {
    const story = [];
    await simulate(await setScene(built.file), seed, story).finally(() => console.log(story.join("\n")));
  });
});
