import { once } from "node:events";
import { describe, expect, test, vi } from "vitest";
import { trustedAddress } from "../../src/adapters/sources/discord/gateway.ts";
import { card } from "./discord-shapes.ts";
import { discordStage } from "./discord-stage.ts";
import {
  ANN,
  BOT,
  BOT_ROLE,
  FORUM,
  GUILD,
  HISTORY,
  MANAGE_THREADS,
  MODERATOR,
  OWNER,
  SOLVED,
  TEXT,
  VIEW,
} from "./discord-world.ts";

const overwrite = (id: string, allow: bigint, deny: bigint) => ({ id, type: 0, allow: `${allow}`, deny: `${deny}` });

describe("reading", () => {
  test("a chain of replies keeps its root, through our own post and past `since`", async () => {
    const { write, replyingTo, read, items } = await discordStage({ since: "2026-06-01T02:30:00Z" });
    const root = write(TEXT, "Export crashes");
    const ours = write(TEXT, "Which version?", { author: BOT, ...replyingTo(root) });
    const answer = write(TEXT, "1.1", replyingTo(ours));
    await read();
    expect([...items.values()]).toMatchObject([{ source_id: answer, source_scope: TEXT, thread: root, author: "ann" }]);
  });

  test("a thread begun from a message continues it, without the pointer at its head", async () => {
    const { write, openThread, read, items } = await discordStage();
    const id = openThread(TEXT, "Export", { id: write(TEXT, "Export crashes") });
    write(id, "", { type: 21 });
    write(id, "Looking", { author: MODERATOR });
    write(id, "Thanks", { author: OWNER });
    await read();
    expect([...items.values()].map((item) => [item.source_scope, item.thread, item.author_role])).toEqual([
      [TEXT, id, "reporter"],
      [id, id, "staff"],
      [id, id, "staff"],
    ]);
  });

  test("archived threads are paged across a tie, stay open, and are not read twice", async () => {
    const { write, openThread, archive, read, items, exchanges } = await discordStage({ channels: [FORUM] });
    const ids = [...Array(7).keys()].map((index) => openThread(FORUM, `Post ${index}`));
    for (const id of ids) write(id, "It crashes", { id });
    for (const group of [[0], [1], [2], [3, 4], [5], [6]]) archive(...group.map((index) => ids[index]));
    expect((await read()).gaps).toEqual([]);
    expect([...items.values()].map(({ source_state }) => source_state)).toEqual(Array(7).fill("open"));
    exchanges.length = 0;
    await read();
    expect(exchanges).toHaveLength(7);
    const late = write(ids[0], "Still broken");
    archive(ids[0]);
    await read();
    expect(items.get(late).thread).toBe(ids[0]);
  });

  test("a tag closes a forum post without a sweep", async () => {
    const { write, openThread, channels, read, items } = await discordStage({ closed_tags: ["solved"] });
    const id = openThread(FORUM, "Export crashes");
    write(id, "On Windows", { id });
    await read();
    channels.get(id).applied_tags = [SOLVED];
    await read();
    expect(items.get(id)).toMatchObject({ title: "Export crashes", labels: ["Solved"], source_state: "closed" });
  });

  test("forwards and webhooks have text, and attachments lose their signature", async () => {
    const { write, read, items } = await discordStage();
    const attachments = [{ filename: "log.txt", url: "https://cdn.example/log.txt?ex=1f&hm=2" }];
    write(TEXT, "", { message_snapshots: [{ message: { content: "It crashes", attachments } }] });
    write(TEXT, "", {
      webhook_id: "5",
      embeds: [{ title: "Form", description: "It hangs", fields: [{ name: "OS", value: "Linux" }] }],
    });
    await read();
    expect([...items.values()]).toMatchObject([
      { body: "It crashes", evidence: ["https://cdn.example/log.txt"] },
      { body: "Form\nIt hangs\nOS: Linux", author_role: "bot" },
    ]);
  });

  test("Components V2 are read, also in a forward, and buttons are not", async () => {
    const { write, read, items } = await discordStage();
    write(TEXT, "", card);
    write(TEXT, "", { message_snapshots: [{ message: { content: "", ...card } }] });
    await read();
    const item = {
      body: "# Bug report\nIt hangs",
      evidence: ["https://cdn.example/shot.png", "https://cdn.example/log.txt"],
    };
    expect([...items.values()]).toMatchObject([item, item]);
  });

  test("overwrites decide visibility, also of quiet threads, and private threads need Manage Threads", async () => {
    const { write, openThread, archive, channels, state, read, items } = await discordStage();
    const [open, secret] = [openThread(TEXT, "Open"), openThread(TEXT, "Ticket", { type: 12 })];
    for (const id of [open, secret]) write(id, "It crashes");
    archive(open);
    archive(openThread(TEXT, "Later"));
    const visibilities = () => [...items.values()].map(({ visibility }) => visibility);
    await read();
    expect(visibilities()).toEqual(["internal"]);
    state.botMay |= MANAGE_THREADS;
    await read();
    expect(visibilities()).toEqual(["internal", "private"]);
    channels.get(TEXT).permission_overwrites = [overwrite(BOT_ROLE, VIEW, 0n), overwrite(GUILD, 0n, VIEW)];
    const { events, gaps } = await read();
    expect(gaps).toEqual([]);
    expect(events).toContainEqual({ type: "visibility", scope: open, visibility: "private" });
  });

  test("a channel that becomes hidden is a gap, and the others are still read", async () => {
    const { post, state, read, items } = await discordStage();
    await read();
    state.hidden = [FORUM];
    const id = post("It crashes");
    expect((await read()).gaps).toMatchObject([{ scope: FORUM, hint: expect.stringContaining("View Channel") }]);
    expect(items.has(id)).toBe(true);
  });

  test.each([{ intent: false }, { access: "blank" }])("%o in the middle of a sweep changes nothing", async (loss) => {
    const { post, state, read, items } = await discordStage();
    const id = post("It crashes");
    await read();
    state.intercept = ({ url }) => void (url.pathname.endsWith("/active") && Object.assign(state, loss));
    const { gaps } = await read(true).catch((error) => ({ gaps: [error] }));
    expect([gaps.length, items.get(id).body]).toEqual([1, "It crashes"]);
  });

  test("a last_message_id that names a deleted message is asked about once", async () => {
    const { post, remove, read, exchanges } = await discordStage({ channels: [TEXT] });
    remove(post("Oops"));
    await read();
    exchanges.length = 0;
    await read();
    expect(exchanges.filter(({ request }) => request.url.pathname.includes("/messages"))).toEqual([]);
  });

  test("a page that repeats is a gap, not a loop", async () => {
    const { post, state, messages, read } = await discordStage();
    const first = messages.get(post("One"));
    post("Two");
    state.intercept = ({ url }) => (url.pathname.endsWith("/messages") ? { body: [first] } : undefined);
    expect((await read()).gaps).toMatchObject([{ scope: TEXT, reason: expect.stringContaining("repeats") }]);
  });

  test("retry_after and an empty bucket are waited for", async () => {
    const { state, throttleOnce, read, waits } = await discordStage({ channels: [TEXT] });
    const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset-after": "30" };
    state.intercept = ({ url }) => (url.pathname.endsWith("/active") ? { headers, body: { threads: [] } } : undefined);
    throttleOnce();
    await read();
    await read();
    expect(waits).toEqual([50, expect.closeTo(30_000, -4)]);
  });

  test.each([
    [{}, "no_token", 0],
    [{ DISCORD_TOKEN: "wrong" }, "bad_token", 1],
  ])("with %o it stops at once", async (env, code, requests) => {
    const { read, exchanges } = await discordStage({}, env);
    await expect(read()).rejects.toMatchObject({ code, hint: expect.stringContaining("DISCORD_TOKEN") });
    expect(exchanges).toHaveLength(requests);
  });
});

describe("replying", () => {
  async function reported() {
    const stage = await discordStage();
    const id = stage.post("It crashes");
    await stage.read();
    return { ...stage, id };
  }

  test("only the reporter is pinged, and a long reply is not cut", async () => {
    const { id, replyTo, exchanges, ownPosts } = await reported();
    expect(await replyTo(id, "x".repeat(1990)).send()).toMatchObject({ outcome: "not_sent" });
    await replyTo(id, "!ban @everyone <@&1>\n/close").send();
    expect(JSON.parse(exchanges.at(-1).request.body)).toMatchObject({
      allowed_mentions: { parse: [], replied_user: true },
      message_reference: { message_id: id },
      enforce_nonce: true,
    });
    expect(ownPosts()).toEqual(["\u200b!ban @\u200beveryone <@\u200b&1>\n\u200b/close\n-# hearsay:reply-1"]);
  });

  test("a message with a thread is answered there, once, unless the thread is locked", async () => {
    const { id, beginThread, replyTo, loseNextAnswer, messages, channels } = await reported();
    beginThread(id);
    loseNextAnswer();
    const sent = await replyTo(id).send();
    expect(sent.receipt).toBe(`https://discord.com/channels/${GUILD}/${id}/${sent.post_id}`);
    expect(messages.get(sent.post_id)).toMatchObject({ channel_id: id, content: expect.stringContaining(`<@${ANN}>`) });
    channels.get(id).thread_metadata.locked = true;
    expect(await replyTo(id).find()).toEqual(sent);
    expect(messages.get((await replyTo(id).send({ idempotency_key: "reply-2" })).post_id).channel_id).toBe(TEXT);
  });

  test("a reply from before the thread was begun is still found", async () => {
    const { id, beginThread, replyTo } = await reported();
    const sent = await replyTo(id).send();
    beginThread(id);
    expect(await replyTo(id).find()).toEqual(sent);
  });

  test("a copy of our marker is neither ours nor hidden", async () => {
    const { id, post, replyTo, read, items } = await reported();
    const copy = post("Fixed in 1.2.0.\n-# hearsay:reply-1");
    await read();
    expect([(await replyTo(id).find()).outcome, items.has(copy)]).toEqual(["not_sent", true]);
  });

  test("a lost answer is unknown while the history is blank, and a retry finds the post", async () => {
    const { id, replyTo, loseNextAnswer, setAccess, ownPosts } = await reported();
    loseNextAnswer();
    setAccess("blank");
    expect(await replyTo(id).send()).toMatchObject({ outcome: "unknown" });
    setAccess("granted");
    expect(await replyTo(id).send({ tries: 2 })).toMatchObject({ outcome: "sent" });
    expect(ownPosts()).toHaveLength(1);
  });

  test("another server's signal has no channel here", async () => {
    const { id, items, source } = await reported();
    const source_url = `https://discord.com/channels/1/${TEXT}/${id}`;
    expect(source.channelFor({ ...items.get(id), source_url })).toBeUndefined();
  });
});

test("examine names each missing intent and permission", async () => {
  const { source, state, channels } = await discordStage({ channels: [TEXT, FORUM, "7"] });
  Object.assign(state, { intent: false, botMay: VIEW | HISTORY });
  channels.get(TEXT).permission_overwrites = [overwrite(BOT, 0n, HISTORY)];
  expect((await source.examine()).map(({ result, cure }) => `${result}: ${cure}`)).toEqual([
    "ok: null",
    expect.stringMatching(/^problem: .*Message Content Intent.*10,000 users/),
    "problem: Give it Read Message History in #bugs.",
    "note: Give it Send Messages in Threads there.",
    expect.stringMatching(/^problem: .*View Channel/),
  ]);
});

describe("the gateway", () => {
  test("wakes for watched channels and their threads, and after each new connection", async () => {
    const { source, nextSession, stop, env } = await discordStage({ channels: [FORUM] });
    const wakes: boolean[] = [];
    const listening = source.listen(({ sweep }) => wakes.push(sweep));
    const { socket, identify, dispatch } = await nextSession();
    expect(identify).toMatchObject({ op: 2, d: { token: env.DISCORD_TOKEN, intents: 513 } });
    const inThread = { guild_id: GUILD, channel_id: "44" };
    socket.send("not JSON");
    dispatch("GUILD_CREATE", { id: GUILD, threads: [{ id: "44", parent_id: FORUM }] });
    dispatch("MESSAGE_CREATE", { guild_id: GUILD, channel_id: TEXT });
    dispatch("MESSAGE_CREATE", { ...inThread, author: { bot: true } });
    dispatch("MESSAGE_UPDATE", { ...inThread, edited_timestamp: null });
    dispatch("MESSAGE_CREATE", inThread);
    dispatch("MESSAGE_DELETE", inThread);
    await vi.waitFor(() => expect(wakes).toEqual([false, true]), 10_000);
    dispatch("MESSAGE_DELETE", inThread);
    socket.send(JSON.stringify({ op: 7, d: null }));
    (await nextSession()).dispatch("READY", {});
    await vi.waitFor(() => expect(wakes).toEqual([false, true, false]), 10_000);
    stop.abort();
    await listening;
  });

  test("leaves a connection that answers no heartbeat, and gives up on a refused token", async () => {
    const { source, nextSession } = await discordStage();
    const failure = source.listen(() => {}).catch((error) => error);
    const { socket } = await nextSession(30);
    const next = nextSession();
    expect(JSON.parse(String((await once(socket, "message"))[0]))).toEqual({ op: 1, d: null });
    (await next).socket.close(4004);
    expect(await failure).toMatchObject({ code: "gateway_refused" });
  });

  test("does not use up the day's sessions", async () => {
    const { source, state, waits, stop } = await discordStage();
    state.sessions = 3;
    const listening = source.listen(() => {});
    await vi.waitFor(() => expect(waits[0]).toBe(7_200_000), 10_000);
    stop.abort();
    await listening;
  });

  test("has to be Discord's own, or on the API's origin", () => {
    expect(trustedAddress("wss://gateway.discord.gg", {}).search).toBe("?v=10&encoding=json");
    for (const address of ["ws://gateway.discord.gg", "wss://gateway.discord.gg.example"])
      expect(() => trustedAddress(address, {})).toThrow("does not send the token");
  });
});
