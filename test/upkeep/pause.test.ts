import { expect, test } from "vitest";
import { z } from "zod";
import { modelObstacle } from "../../src/domain/models/access.ts";
import { askModel } from "../../src/domain/models/ask.ts";
import { passDoor } from "../../src/domain/outward/door.ts";
import { perform } from "../../src/operations/index.ts";
import { acceptedTask } from "../support/loop.ts";
import { testProject } from "../support/project.ts";
import { git } from "../support/repository.ts";

test("a pause stops agents, merging and replies in turn, by hand too", async () => {
  const loop = await acceptedTask({ config: { autonomy: { work: "auto", merge: "auto", reply: "auto" } } });
  const waitsFor = async () => (await loop.run()).waiting.map(({ why }) => why);
  const start = git(loop.dir, "rev-parse", "main");
  await loop.call("pause", { reason: "Freeze" });
  expect(await waitsFor()).toEqual(["agents are paused"]);
  expect(loop.calls("worker")).toEqual([]);
  expect((await loop.call("overview", {})).needs).toEqual([]);

  await loop.call("resume", { activities: ["agents"] });
  expect(await waitsFor()).toEqual(["merging is paused"]);
  await expect(loop.merge()).rejects.toMatchObject({ code: "paused", kind: "refused" });
  expect(git(loop.dir, "rev-parse", "main")).toBe(start);

  await loop.call("resume", { activities: ["merging"] });
  await loop.run();
  git(loop.dir, "tag", "v1.0.1");
  expect(await waitsFor()).toEqual(["replies are paused"]);
  expect(loop.calls("sender")).toEqual([]);

  expect(await loop.call("resume", {})).toEqual({
    resumed: ["models", "publishing", "replies", "tracker", "notices"],
    paused: [],
  });
  await loop.run();
  expect(loop.calls("sender")).toHaveLength(1);
});

test("a process that is already running calls no model and publishes nothing", async () => {
  const models = { screen: { kind: "command", run: "true" } };
  const { call, session } = testProject({ models, sandbox: "none" });
  const project = await session().project();
  await call("pause", { activities: ["models", "publishing"] });
  const question = { instructions: "", data: 1, signal_ids: [], schema: z.object({}) };
  const asked = await askModel(project, { ...question, purpose: "screen", visibility: "public" });
  expect(asked).toEqual({ outcome: "unavailable", reason: "models are paused" });
  expect(await project.store.db.selectFrom("model_calls").selectAll().execute()).toEqual([]);
  expect(await modelObstacle(project, "screen")).toMatchObject({ wait: { operation: "resume" } });
  await expect(passDoor(project, "publish")).rejects.toMatchObject({ code: "paused" });
});

test("a pause keeps its first reason, which takes private clearance", async () => {
  const { call, session } = testProject();
  await call("pause", { activities: ["agents"], reason: "A leak" });
  await call("pause", { activities: ["agents"], reason: "Again" });
  expect((await call("status", {})).paused).toMatchObject([{ paused_by: "maintainer@example.com", reason: "A leak" }]);
  const reader = session().as({ id: "token:test", roles: ["worker"], clearance: "public" }, { remote: true });
  expect((await perform(reader, "status", {})).paused).toMatchObject([{ activity: "agents", reason: null }]);
});
