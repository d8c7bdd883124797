import { sql } from "kysely";
import { expect, test } from "vitest";
import { liveLeases } from "../../src/store/leases.ts";
import { newDatabase, ownServer } from "../support/postgres.ts";
import { testProject } from "../support/project.ts";
import { cloneOf, gatedDeliveries, startWorker, until } from "./support.ts";

test("a second signal leaves at once, and another worker recovers the step from its lease", async (context) => {
  const project = await gatedDeliveries(await newDatabase(context));
  await project.makeDue("a");
  const first = startWorker(project.dir, project.env, "--roles", "notifier");
  await until(() => project.began().length === 1);
  first.child.kill("SIGTERM");
  await first.says("Draining");
  expect((await first.drain()).status).toBe(130);

  await startWorker(project.dir, project.env, "--roles", "notifier").says("held the question");
  expect(project.began()).toEqual(["a"]);
  const locked = await sql`select key from graphile_worker.jobs where locked_at is not null and key like '%:0'`.execute(
    project.store.db,
  );
  expect(locked.rows).toHaveLength(1);
});

test("workers keep to their roles, survey once a role, and outlast a crash of the database", async (context) => {
  const server = await ownServer(context);
  const project = await gatedDeliveries(server.url);
  project.openGate();
  const other = startWorker(project.dir, project.env, "--roles", "triager,reviewer");
  const workers = [1, 2].map(() => startWorker(project.dir, project.env, "--roles", "notifier", "reviewer"));
  await Promise.all([other, ...workers].map(({ says }) => says("Taking")));
  const surveyors = async () =>
    (await liveLeases(project.store.db)).flatMap(({ subject }) => subject.match(/survey:(.*)/)?.[1] ?? []).sort();
  await until(async () => (await surveyors()).length === 3);
  expect(await surveyors()).toEqual(["notifier", "reviewer", "triager"]);
  expect((await project.call("status", {})).running).toEqual([]);

  await server.stop("immediate");
  await Promise.all(workers.map(({ says }) => says("Will try again")));
  await server.start();
  const keys = [..."abcdefgh"];
  await project.makeDue(...keys);
  await until(async () => (await project.statuses()).every((status) => status === "sent"));

  const ends = await Promise.all([other, ...workers].map(({ drain }) => drain()));
  const [idle, ...busy] = ends.map(({ json }) => json().steps.done);
  expect(ends.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect([idle, busy[0] + busy[1]]).toEqual([0, keys.length]);
  expect(project.began().sort()).toEqual(keys);
});

test("a worker in a second clone is refused when no remote holds the target", async (context) => {
  const project = testProject({}, {}, { databaseUrl: await newDatabase(context) });
  await startWorker(project.dir, project.env).says("Other clones need forge.remote");
  const { status, json } = await startWorker(cloneOf(project.dir), project.env).finished;
  expect([status, json().error.code]).toEqual([2, "separate_clones"]);
  expect(json().error.hint).toContain("remote: origin");
});
