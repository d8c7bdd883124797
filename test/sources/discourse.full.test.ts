import { expect, test } from "vitest";
import { sourceContract } from "./contract.ts";
import { direct } from "./direct.ts";
import { discourseWorld, OUR_USER } from "./discourse-world.ts";

await sourceContract("discourse", discourseWorld);

async function start(settings?: object, env?: object) {
  const world = await discourseWorld();
  return { world, ...direct(world, settings, env) };
}

test("keeps identity, roles, labels and links, and leaves out whispers", async () => {
  const { world, read } = await start();
  const { url } = world.config;
  const cooked = '<p>Hi <a class="mention" href="/u/a">@a</a> <img src="/uploads/1.png?a&amp;b"></p>';
  const thread = world.post("Crash", { cooked, topic: { tags: ["ios", { name: "sync" }] } });
  world.reply(thread, "On it", { staff: true });
  world.reply(thread, "Psst", { post_type: 4 });
  expect((await read()).items).toMatchObject([
    { source_id: "post-2", thread, title: "", body: "On it", author_role: "staff", source_url: `${url}/t/500/2` },
    {
      source_scope: new URL(url).host,
      source_id: "topic-500",
      title: "Crash",
      labels: ["bugs", "ios", "sync"],
      evidence: [`${url}/uploads/1.png?a&b`],
    },
  ]);
});

test("visibility follows the category, unless there is a login wall", async () => {
  const { world, read } = await start();
  for (const topic of [{ visible: false }, { category_id: 3 }, { category_id: 2 }, {}]) world.post("a", { topic });
  const open = await read();
  expect(open.items.map(({ visibility }) => visibility)).toEqual(["public", "private", "public", "private"]);
  expect(open.events.map(({ type }) => type)).not.toContain("visibility");
  world.state.hasLoginWall = true;
  const walled = await read();
  expect(walled.events[0]).toMatchObject({ type: "visibility", visibility: "private" });
  expect(walled.items.map(({ visibility }) => visibility)).not.toContain("public");
});

test("chosen categories bring their subcategories, and since cuts the walk short", async () => {
  const { world, read } = await start({ categories: [1] });
  for (let index = 0; index < 12; index++) world.post("old");
  world.state.now = Date.parse("2026-06-01");
  for (const category_id of [1, 2, 3]) world.post(`in ${category_id}`, { topic: { category_id } });
  expect((await read({ since: "2026-05-01" })).bodies).toEqual(["in 1", "in 3"]);
  expect(world.requests.filter(({ url }) => url.pathname === "/posts.json")).toHaveLength(2);
});

test("steps over empty windows of ids, and refuses a repeated page", async () => {
  const { world, read } = await start();
  world.state.listsWindows = true;
  for (const gap of [0, 48, 49, 50, 300]) {
    world.state.lastId += gap;
    world.post(`after ${gap}`);
  }
  expect((await read()).items).toHaveLength(5);
  world.state.intercept = (_, url) => url.searchParams.delete("before");
  expect((await read({ sweep: true })).gaps).toMatchObject([{ reason: expect.stringContaining("repeats") }]);
});

test("a withdrawn post is deleted; a hidden one, or one in a lost category, is not", async () => {
  const { world, read } = await start();
  const thread = world.post("a");
  const [withdrawn, hidden] = [world.reply(thread, "b"), world.reply(thread, "c")];
  world.post("d", { topic: { category_id: 2 } });
  await read();
  world.find(withdrawn).user_deleted = true;
  world.find(hidden).hidden = true;
  expect(await read({ sweep: true })).toMatchObject({ deleted: [withdrawn], gaps: [] });
  world.state.categories[1].isLocked = true;
  const gaps = [{ reason: expect.stringContaining("category 2") }];
  expect(await read({ sweep: true })).toMatchObject({ deleted: [withdrawn], gaps });
});

test("a public forum is read without a key, but not answered", async () => {
  const { world, read, send, source } = await start({}, {});
  const thread = world.post("a");
  expect(await read()).toMatchObject({ bodies: ["a"], gaps: [] });
  expect(await send(thread)).toMatchObject({ outcome: "not_sent" });
  expect(await source.examine()).toMatchObject([{ result: "ok" }, { result: "note" }]);
  world.state.hasLoginWall = true;
  expect((await read()).gaps).toMatchObject([{ hint: expect.stringContaining("DISCOURSE_API_KEY") }]);
});

test("a key that the config names must be set", async () => {
  const { read } = await start({ token_env: "FORUM_KEY" });
  expect((await read()).gaps).toMatchObject([{ reason: "FORUM_KEY is not set." }]);
});

test("examine says who replies, and which category cannot be seen", async () => {
  const { world, source } = await start({ categories: [1] });
  world.post("a");
  expect((await source.examine())[1].message).toBe("Replies are posted as hearsay.");
  world.state.categories[0].isLocked = true;
  expect(await source.examine()).toMatchObject([{ result: "problem" }]);
});

test("a reply mentions nobody and ends in the marker; a copied marker is not ours", async () => {
  const { world, read, send, find } = await start();
  const thread = world.post("report");
  const copy = world.reply(thread, "copy\n\n<!-- hearsay:reply-1 -->");
  world.reply(thread, "by hand", { user_id: OUR_USER });
  await read();
  expect(await find(copy)).toMatchObject({ outcome: "not_sent" });
  const delivery = await send(copy, '@staff &#64;all [quote="a"] <!-- npm i app@1.2 <https://x.example>');
  const { raw, reply_to_post_number } = JSON.parse(world.requests.at(-1).body);
  expect([raw.replaceAll("\u200b", "|"), reply_to_post_number]).toEqual([
    '@|staff &|#64;all [|quote="a"] <|!-- npm i app@1.2 <https://x.example>\n\n<!-- hearsay:reply-1 -->',
    2,
  ]);
  for (let index = 0; index < 25; index++) world.reply(thread, "more", { post_type: 4 });
  expect(await find(copy)).toEqual(delivery);
  expect((await read({ sweep: true })).bodies).toEqual(["by hand", "copy", "report"]);
});

test("a reply that waits for a moderator counts as sent, and doubt is unknown", async () => {
  const { world, read, send, find } = await start();
  const thread = world.post("report");
  await read();
  world.state.isModerated = true;
  expect([await send(thread), await find(thread)]).toMatchObject([{ outcome: "sent" }, { outcome: "sent" }]);
  world.state.intercept = () => ({ status: 502 });
  expect(await send(thread)).toMatchObject({ outcome: "unknown" });
});
