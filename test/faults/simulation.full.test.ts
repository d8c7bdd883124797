import { expect, test } from "vitest";
import { ownServer } from "../support/postgres.ts";
import { buildWorker } from "./build.ts";
import { scripted, seeded } from "./fate.ts";
import { setScene } from "./scene.ts";
import { simulate } from "./simulation.ts";

const { HEARSAY_SEEDS = "2" } = process.env;
const [first, last = first] = /^\d+(-\d+)?$/.test(HEARSAY_SEEDS) ? HEARSAY_SEEDS.split("-").map(Number) : [];
if (!(first <= last)) throw new Error(`HEARSAY_SEEDS is ${HEARSAY_SEEDS}. Give one seed or a range, such as 1-1000.`);
const seeds = Array.from({ length: last - first + 1 }, (_, n) => first + n);
const workerFile = await buildWorker();
const LONG = { timeout: 900_000 };

test.for(seeds)("the loop finishes through the faults of seed %i", LONG, async (seed, context) => {
  const server = seed % 2 === 0 ? await ownServer(context) : undefined;
  const restart = () => server.stop("immediate").then(server.start);
  const story: string[] = [];
  const scene = await setScene(workerFile, server?.url);
  await simulate(scene, seeded(seed, Boolean(server)), story, restart).catch((error) => {
    const replay = `Replay it with: HEARSAY_SEEDS=${seed} npx vitest run faults/simulation -t seed`;
    throw new Error([error.message, ...story.map((line) => `  ${line}`), replay].join("\n"), { cause: error });
  });
  expect(story).not.toEqual([]);
});

test("nobody is told twice by a worker that thaws, or by a dead one's slow post", LONG, async () => {
  const faults: Parameters<typeof scripted>[0] = [
    ["slow post, kill", "deliver request POST /issues/N/comments #1"],
    ["429", "deliver request POST /issues/N/comments #1"],
    ["freeze", "deliver sleep #2"],
  ];
  await simulate(await setScene(workerFile), scripted(faults), []);
  expect(faults).toEqual([]);
});

test("nothing false is sent, though the facts change after a reply is marked as sending", LONG, async () => {
  const sending = "deliver stored outbox=sending #1";
  const faults: Parameters<typeof scripted>[0] = [
    ["check out a stranger's branch", "work begin #1"],
    ["merge in another problem", "verify begin #1"],
    ["delete the tag", sending],
    ["revert the fix", "deliver answer GET /issues/N/comments #1"],
  ];
  await simulate(await setScene(workerFile), scripted(faults), []);
  expect(faults).toEqual([]);
});
