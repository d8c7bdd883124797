import { expect, test } from "vitest";
import { Pause } from "../../src/core/errors.ts";
import { keepComment } from "../../src/domain/outward/kept-comments.ts";
import { followForge } from "../../src/stages/release/follow-forge.ts";
import { failure } from "../forges/github/answers.ts";
import { trackerScene } from "./contract.ts";
import { openScene } from "./scene.ts";

const isPost = ({ method, url }) => method === "POST" && url.pathname.endsWith("/comments");

test("a transferred issue is gone, and nothing is written where it went", async (context) => {
  const { scene, tracker, keep, number } = await trackerScene(context, "github");
  await keep("One");
  scene.hub.transfer(number);
  expect(await tracker.readIssue(number)).toBeUndefined();
  for (const attempt of [() => keep("Two"), () => tracker.closeIssue(number, "completed")])
    await expect(attempt()).rejects.toMatchObject({ code: "issue_gone" });
  expect(scene.hub.requests.filter((line) => /^(?!GET).*elsewhere/.test(line))).toEqual([]);
});

test("a new name, lost access, a lock and an archive are not taken for a deletion", async (context) => {
  const { scene, tracker, keep, number } = await trackerScene(context, "github");
  const { hub } = scene;
  hub.web = `${hub.origin}/acme/renamed`;
  hub.settings.full_name = "acme/renamed";
  expect(await tracker.readIssue(number)).toMatchObject({ state: "open" });
  hub.access = "denied";
  await expect(tracker.readIssue(number)).rejects.toMatchObject({ code: "forge_refused" });
  Object.assign(hub, { access: "granted", mayWrite: false });
  await scene.lock(number);
  await expect(keep("One")).rejects.toMatchObject({ code: "issue_locked" });
  hub.mayWrite = true;
  await keep("One");
  hub.settings.archived = true;
  await expect(keep("Two")).rejects.toMatchObject({ code: "issue_locked" });
});

test("a kept comment survives a rate limit, a lost answer, a post that arrives late and a new store", async (context) => {
  const { scene, loop, tracker, keep, number } = await trackerScene(context, "github");
  const { hub } = scene;
  hub.intercept = (request) => isPost(request) && failure(403, "A secondary rate limit", { "retry-after": "600" });
  await expect(keep("One")).rejects.toBeInstanceOf(Pause);
  hub.intercept = (request) => isPost(request) && failure(502, "Bad gateway");
  await expect(keep("One")).rejects.toMatchObject({ code: "forge_failed" });

  // The post that got the 502 shows only after the next try has looked for it once.
  loop.clock.jump(9990);
  hub.intercept = () => {
    hub.intercept = undefined;
    hub.reply(String(number), "One\n\n<!-- hearsay:note -->", { login: hub.me });
    return { body: [] };
  };
  await keep("Two");
  const anew = await (await scene.startProject({ config: loop.config })).session().project();
  await keepComment(anew, tracker, { number, key: "note", body: "Three" });
  hub.setNextFate("lost");
  await keepComment(anew, tracker, { number, key: "other", body: "Four" });
  expect((await scene.ownComments(number)).map((body) => body.split("\n")[0])).toEqual(["Three", "Four"]);

  hub.requests.length = 0;
  await keepComment(anew, tracker, { number, key: "other", body: "Four" });
  await tracker.listComments("2020-01-01T00:00:00Z");
  expect(hub.requests).toEqual(["GET /issues/comments"]);
});

test("bots are no authors, a workflow's token knows its own comments, and a pause stops every write", async (context) => {
  const { scene, loop, tracker, keep, number } = await trackerScene(context, "github");
  const { hub } = scene;
  hub.me = "github-actions[bot]";
  hub.intercept = ({ url }) => url.pathname.endsWith("/user") && failure(403, "Resource not accessible by integration");
  const pull = hub.add("issue", "A patch", { isPull: true });
  hub.reply(pull, "Hello\n\n<!-- hearsay:a -->", { login: hub.me });
  hub.reply(pull, "Hello", { login: "ghost" });
  expect(await tracker.listComments("2020-01-01T00:00:00Z")).toMatchObject(
    [true, false].map((isOwn) => ({ isOwn, isOnPull: true, number: Number(pull), author: undefined })),
  );

  await loop.call("pause", { activities: ["tracker"] });
  hub.requests.length = 0;
  for (const attempt of [() => keep("One"), () => tracker.react(1), () => tracker.closeIssue(number, "completed")])
    await expect(attempt()).rejects.toMatchObject({ code: "paused" });
  expect(hub.requests.filter((line) => !line.startsWith("GET"))).toEqual([]);
});

test("while watching, a webhook has the forge read before its minute is up", async (context) => {
  const scene = await openScene(context, "github");
  const loop = await scene.startProject({ forge: {}, config: { sources: [{ ...scene.site, webhook: {} }] } });
  const [project, step] = [await loop.session().project(), followForge(true)];
  await step.run(project, "forge");
  expect(await step.survey(project)).toEqual([]);
  await loop.call("collect", {});
  expect(await step.survey(project)).toMatchObject([{ subject: "forge" }]);
  await step.run(project, "forge");
  expect(await step.survey(project)).toEqual([]);
});
