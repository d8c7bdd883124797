import { expect, test } from "vitest";
import { sourceContract } from "./contract.ts";
import { direct } from "./direct.ts";
import { CHANNEL, slackWorld } from "./slack-world.ts";

await sourceContract("slack", slackWorld);

const DAY = 86_400;
const metadata = { event_type: "hearsay_reply", event_payload: { key: "reply-1" } };

async function start(settings?: object, env?: object) {
  const world = await slackWorld();
  return { world, ...direct(world, settings, env) };
}

test("keeps words, roles and files, and leaves out notices and previews", async () => {
  const { world, read } = await start();
  const files = [{ permalink: "https://files.example/1" }];
  const ts = world.add("a &lt; b, see <https://x.example/?a=1&amp;b=2|this>", { user: "U9", files });
  world.add("joined", { subtype: "channel_join" });
  world.add("", { attachments: [{ fallback: "A page", from_url: "https://x.example" }] });
  world.add("", { user: undefined, bot_id: "B2", subtype: "bot_message", attachments: [{ fallback: "Build failed" }] });
  world.add("On it", { user: "UADMIN", thread_ts: ts, subtype: "thread_broadcast" });
  expect((await read()).items).toMatchObject([
    { body: "On it", author_role: "staff", thread: ts },
    { body: "Build failed", author_role: "bot" },
    {
      source_scope: CHANNEL,
      source_id: ts,
      thread: ts,
      author: "U9",
      visibility: "internal",
      body: "a < b, see this (https://x.example/?a=1&b=2)",
      evidence: ["https://x.example/?a=1&b=2", "https://files.example/1"],
    },
  ]);
});

test("reads what is forwarded, with its files, and an app's blocks", async () => {
  const { world, read } = await start();
  const share = { is_share: true, is_msg_unfurl: true, from_url: "https://acme.slack.example/archives/C1/p1" };
  const files = [{ permalink: "https://files.example/1" }];
  world.add("", { attachments: [{ ...share, text: "It hangs", fallback: "[May 1st] kim: It hangs", files }] });
  world.add("From a customer", {
    attachments: [
      { ...share, text: "a &lt; b" },
      { text: "A page", from_url: "x" },
    ],
  });
  world.add("See above", { attachments: [{ ...share, is_share: undefined, text: "A pasted link's preview" }] });
  const text = (words: string) => ({ type: "mrkdwn", text: words });
  const button = { type: "actions", elements: [{ type: "button", text: text("Close") }] };
  world.add("", { blocks: [{ type: "section", text: text("Form"), fields: [text("OS: Linux")] }, button] });
  const { bodies, items } = await read();
  expect(bodies).toEqual(["Form\nOS: Linux", "From a customer\n\na < b", "It hangs", "See above"]);
  expect(items.at(-1).evidence).toEqual(["https://files.example/1"]);
});

test("the cursor reaches the newest message of a long history, and older pages are left alone", async () => {
  const { world, read } = await start();
  for (let index = 0; index < 12; index++) world.post("old");
  world.state.now += 100 * DAY;
  world.post("recent");
  await read();
  for (const text of "abcdefg") world.post(text);
  await read();
  world.requests.length = 0;
  expect((await read()).bodies).toEqual(["g"]);
  expect(world.requests.filter(({ url }) => url.pathname.endsWith("history"))).toHaveLength(3);
});

test.each(["is_private", "is_ext_shared"])("a channel that %s is private", async (flag) => {
  const { world, read } = await start();
  world.state.channel[flag] = true;
  expect((await read()).events[0]).toEqual({ type: "visibility", scope: CHANNEL, visibility: "private" });
});

test("a reply on a page already passed is not skipped for a later one further down", async () => {
  const { world, read } = await start();
  const parents = ["a", "b", "c", "d"].map((text) => world.post(text));
  await read();
  let listings = 0;
  world.state.intercept = (method) => {
    if (method !== "conversations.history" || ++listings !== 2) return;
    world.reply(parents[3], "passed");
    world.reply(parents[0], "later");
  };
  expect((await read()).bodies).not.toContain("passed");
  expect((await read()).bodies).toContain("passed");
});

test("a sweep finds a reply to a parent from before since, and deletes nothing older", async () => {
  const { world, read } = await start();
  const old = world.post("old");
  const removed = world.post("removed");
  world.state.now += 100 * DAY;
  world.post("new");
  await read();
  world.reply(old, "revived");
  world.remove(removed);
  expect(await read({ sweep: true, since: "2026-05-01" })).toMatchObject({ bodies: ["new", "revived"], deleted: [] });
});

test("a tombstone is a deletion, and a message that a free plan hides is not", async () => {
  const { world, read } = await start();
  world.post("hidden");
  const parent = world.post("withdrawn");
  world.reply(parent, "stays");
  await read();
  world.remove(parent);
  world.state.messages.shift();
  world.state.intercept = (_, usual) => ({ ...usual(), is_limited: true });
  expect([...new Set((await read({ sweep: true })).deleted)]).toEqual([parent]);
});

test("a repeated cursor is a gap, and so is one channel that fails among others", async () => {
  const { world, read } = await start({ channels: ["CGONE", CHANNEL] });
  world.post("a");
  expect(await read()).toMatchObject({
    bodies: ["a"],
    gaps: [{ scope: "CGONE", hint: expect.stringContaining("/invite") }],
  });
  world.state.intercept = (_, usual) => ({ ...usual(), response_metadata: { next_cursor: "same" } });
  expect((await read()).gaps[1].reason).toContain("lead nowhere");
});

test("without a token, nothing is asked and the cure is named", async () => {
  const { world, read, source } = await start({}, {});
  expect((await read()).gaps).toMatchObject([{ reason: "SLACK_BOT_TOKEN is not set." }]);
  expect(await source.examine()).toMatchObject([{ result: "problem" }]);
  expect(world.requests).toEqual([]);
});

test("examine names each missing scope", async () => {
  const { world, source } = await start();
  world.state.scopes = "channels:read,users:read";
  world.state.intercept = (method) =>
    method === "conversations.history" ? { error: "missing_scope", needed: "channels:history" } : undefined;
  expect(await source.examine()).toMatchObject([
    { result: "ok" },
    { result: "note", cure: expect.stringContaining("chat:write") },
    { result: "problem", cure: expect.stringContaining("channels:history") },
  ]);
});

test("a reply goes under the parent and mentions nobody; a copied marker is not ours", async () => {
  const { world, read, send, find } = await start();
  const parent = world.post("report");
  const copy = world.add("copy", { thread_ts: parent, metadata });
  world.add("by hand", { user: "UBOT" });
  await read();
  expect(await find(copy)).toMatchObject({ outcome: "not_sent" });
  const delivery = await send(copy, "<!channel> <@U1> & co");
  const text = "&lt;!channel&gt; &lt;@U1&gt; &amp; co";
  expect(world.state.messages.at(-1)).toMatchObject({ ts: delivery.post_id, thread_ts: parent, text });
  expect(await find(copy)).toEqual(delivery);
  expect((await read({ sweep: true })).bodies).toEqual(["by hand", "copy", "report"]);
});

test("doubt is unknown, and a reply too long or without its thread is not posted", async () => {
  const { world, read, send } = await start();
  const parent = world.post("report");
  await read();
  expect(await send(parent, "&".repeat(9000))).toMatchObject({ outcome: "not_sent" });
  let isDown = false;
  world.state.intercept = (method) => {
    isDown ||= method === "chat.postMessage";
    return isDown ? { error: "internal_error" } : undefined;
  };
  expect(await send(parent)).toMatchObject({ outcome: "unknown" });
  world.state.intercept = undefined;
  world.remove(parent);
  expect(await send(parent)).toMatchObject({ outcome: "not_sent" });
  expect(world.ownPosts()).toEqual([]);
});
