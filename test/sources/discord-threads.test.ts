import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { testProject } from "../support/project.ts";
import { folder, write } from "../support/repository.ts";
import { discordWorld, GUILD, TEXT } from "./discord-world.ts";

const REPORT = "Bug: export crashes with error E1000";

async function stage() {
  const world = await discordWorld();
  vi.stubEnv("DISCORD_TOKEN", world.env.DISCORD_TOKEN);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    world.close();
  });
  const { call, clock } = testProject({ sources: [world.config] });
  // The stand-in's messages are from June, and have to be able to follow our post.
  clock.jump(Date.parse("2026-06-01") - clock().getTime());
  return {
    ...world,
    call,
    async collect(sweep = false) {
      expect((await call("collect", { sweep })).failures).toEqual([]);
      const signals = await call("signal list", {});
      return [...new Set(signals.map(({ thread }) => thread))];
    },
    async ask() {
      const [{ cluster_id }, ...others] = await call("cluster list", {});
      expect(others).toEqual([]);
      await call("triage", { cluster_id, decision: "investigate", reason: "No version", question: "Which version?" });
      await call("outbox approve", { all: true });
      await call("run", { once: true });
      const ours = [...world.messages.values()].filter(({ author }) => author.bot);
      return { ours, status: async () => (await call("cluster show", { cluster_id })).status };
    },
  };
}

test("a message and the thread begun from it are one problem, asked once, in the thread", async () => {
  const { post, write, beginThread, collect, ask, call } = await stage();
  const id = post(REPORT);
  await collect();
  write(beginThread(id), "Printing is broken too, the page stays blank");
  expect(await collect()).toEqual([id]);
  const { ours, status } = await ask();
  expect([ours.map(({ channel_id }) => channel_id), await status()]).toEqual([[id], "needs_evidence"]);
  write(id, "1.1.0");
  await collect();
  await call("run", { once: true });
  expect(await status()).toBe("triaged");
});

test("a thread begun from our own reply is an answer to it", async () => {
  const { post, write, beginThread, collect, ask, call } = await stage();
  const id = post(REPORT);
  await collect();
  const { ours, status } = await ask();
  write(beginThread(ours[0].id), "1.1.0");
  expect(await collect()).toEqual([id]);
  await call("run", { once: true });
  expect(await status()).toBe("triaged");
});

test("a thread begun from the second half of a report stays with the first, through edits", async () => {
  const { post, write, edit, beginThread, collect } = await stage();
  const first = post("Export crashes");
  const later = write(beginThread(post("with error E1000", { tied: true })), "On Linux");
  expect(await collect()).toEqual([first]);
  edit(later, "On Windows");
  expect(await collect(true)).toEqual([first]);
});

test("exports of a channel and its thread are one conversation, in either order, and other ids stay apart", async () => {
  const [opener, answer] = ["1400000000000000001", "1400000000000000002"];
  const message = (id: string, content: string, hour: number) => ({
    ...{ id, content, type: "Default", timestamp: `2026-06-01T0${hour}:00:00Z`, timestampEdited: null },
    author: { id: "7", name: "ann" },
  });
  const exported = (id: string, type: string, messages: object[]) =>
    JSON.stringify({ guild: { id: GUILD }, channel: { id, type, name: "Export" }, messages });
  const dir = folder();
  write(dir, {
    "channel.json": exported(TEXT, "GuildTextChat", [message(opener, REPORT, 1)]),
    // Newer versions of the exporter repeat the opener here.
    "thread.json": exported(opener, "GuildPublicThread", [
      message(opener, REPORT, 1),
      message(answer, "Printing is broken too, the page stays blank", 2),
    ]),
  });
  for (const names of [
    ["channel.json", "thread.json"],
    ["thread.json", "channel.json"],
  ]) {
    const { call, importRows } = testProject();
    for (const name of names) await call("import", { files: [join(dir, name)] });
    expect(await call("cluster list", {})).toHaveLength(1);
    const bodies = { help: "Login fails with error 500", bugs: "The calendar crashes on start" };
    await importRows(
      Object.entries(bodies).map(([source_scope, body]) => ({ source: "discord", source_scope, source_id: "1", body })),
    );
    expect(await call("cluster list", {})).toHaveLength(3);
  }
});
