import { expect, test } from "vitest";
import { liveLeases } from "../../src/store/leases.ts";
import { cli } from "../support/cli.ts";
import { newDatabase, ON_POSTGRESQL } from "../support/postgres.ts";
import { testProject } from "../support/project.ts";
import { gatedDeliveries, startWorker, until } from "./support.ts";

test("SIGTERM lets a step finish and starts no other", async (context) => {
  const project = await gatedDeliveries(ON_POSTGRESQL ? await newDatabase(context) : "");
  await project.makeDue("a", "b");
  const worker = startWorker(project.dir, project.env, "--concurrency", "1");
  await until(() => project.began().length === 1);
  worker.child.kill("SIGTERM");
  await worker.says("Draining");
  project.openGate();

  const { status, json, stderr } = await worker.finished;
  expect([status, json().steps]).toEqual([0, { done: 1, postponed: 0, broke: 0 }]);
  expect(await project.statuses()).toEqual(["approved", "sent"]);
  expect(await liveLeases(project.store.db).then((live) => live.filter(({ holder }) => /\./.test(holder)))).toEqual([]);
  expect(stderr.includes("HEARSAY_DATABASE_URL")).toBe(!ON_POSTGRESQL);
});

test("a role that has no steps is refused with those that have", async () => {
  const { status, stderr } = await cli(testProject().dir, "worker", "--roles", "owner");
  expect([status, stderr]).toEqual([2, expect.stringContaining("expected collector, triager, worker")]);
});
