import { sql } from "kysely";
import { expect, test } from "vitest";
import { surveyorLease } from "../../src/domain/sandbox.ts";
import { liveLeases } from "../../src/store/leases.ts";
import { realSandbox } from "../support/counterparts.ts";
import { acceptedTask } from "../support/loop.ts";
import { newDatabase, ownServer } from "../support/postgres.ts";
import { testProject } from "../support/project.ts";
import { folder, git, write } from "../support/repository.ts";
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
    (await liveLeases(project.store.db))
      .flatMap(({ subject }) => subject.match(/(?:survey|unconfined):(.*)/)?.[1] ?? [])
      .sort();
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

test("a worker with no sandbox, though it came first, leaves agent work to one that has", async (context) => {
  const loop = await acceptedTask({ databaseUrl: await newDatabase(context), config: { sandbox: "auto" } });
  const { name } = await realSandbox(context, loop.dir);
  const bin = folder();
  git(bin, "-c", 'alias.link=!ln -s "$(git --exec-path)/git" .', "link");
  const bare = startWorker(loop.dir, { ...loop.env, PATH: bin });
  const { db } = (await loop.session().project()).store;
  await until(async () => (await liveLeases(db, surveyorLease("worker", false))).length > 0);
  const confined = startWorker(loop.dir, loop.env, "--roles", "worker,reviewer");
  await until(async () => (await loop.task()).status === "release_ready");
  const { attempts, agent_runs, proof } = await loop.task();
  const ran = proof?.checks.filter(({ result }) => result !== "not_run").map(({ environment }) => environment) ?? [];
  expect([attempts.length, ran.length > 0]).toEqual([1, true]);
  expect(new Set([...agent_runs, ...ran].map(({ sandbox }) => sandbox))).toEqual(new Set([name]));
  expect((await confined.drain()).json().steps).toEqual({ done: 3, postponed: 0, broke: 0 });

  // With `sandbox: none` it changes sides without a restart.
  write(loop.dir, { "hearsay.yaml": JSON.stringify({ ...loop.config, sandbox: "none" }) });
  await until(async () => (await liveLeases(db, surveyorLease("notifier", true))).length > 0);
  expect((await bare.drain()).json().steps).toMatchObject({ postponed: 0, broke: 0 });
});
