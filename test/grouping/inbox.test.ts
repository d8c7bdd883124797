import { CompiledQuery } from "kysely";
import { expect, test } from "vitest";
import { deriveFacts } from "../../src/domain/problems/facts.ts";
import { inboxClusters } from "../../src/store/clusters.ts";
import { cli } from "../support/cli.ts";
import { EXPORT, groupingProject, SOUND, said, THEME } from "./project.ts";
import { classified } from "./signal.ts";

test("ranks by distinct people and severity, says why, and heads the list", async () => {
  const { add, call } = await groupingProject();
  await add(
    ...["1", "2", "3"].map((id) => said(id, SOUND, { author: "loud" })),
    said("4", THEME, { author: "ann", created_at: "2026-10-01T09:00:00.000Z" }),
    said("5", THEME, { author: "bo" }),
    said("6", THEME, { author: "cy", author_role: "staff", thread: "5" }),
    said("7", `${EXPORT}\n1. Export\n2. Open it`, { critical: "data_loss" }),
    said("8", "Deploy finished", { author_role: "bot", critical: "security" }),
  );
  const inbox = await call("inbox", {});
  expect(inbox.map(({ why }) => why)).toEqual([
    "1 report this week; data loss; bug; has steps",
    "2 people, 1 this week; bug",
    "1 person this week; bug",
  ]);
  expect(inbox).toMatchObject(await call("cluster list", { limit: 3 }));
});

test("an old lone claim does not outrank today's crash, but a second voice restores its weight", async () => {
  const { add, call } = await groupingProject();
  const old = { critical: "security", created_at: "2025-12-01T09:00:00.000Z" } as const;
  await add(said("1", THEME, old), said("2", "The editor crashes since the last update"), said("3", SOUND));
  const whys = async () => (await call("inbox", {})).map(({ why }) => why);
  expect(await whys()).toEqual([
    "1 report this week; crash; bug; regression",
    "1 report this week; bug",
    "1 report, last on 2025-12-01; security (unconfirmed); bug",
  ]);
  await add(said("4", "Here too", { thread: "1", author: "bo" }));
  expect((await whys())[0]).toBe("2 people, 1 this week; security; bug");
});

test.each([
  ["升级后一打开就闪退", {}, "crash; bug; regression"],
  ["I can't log in", { labels: ["priority: high"] }, "blocks use; bug; labelled high priority"],
  ["It doesn't crash, the icon is just wrong", {}, "bug"],
  ["Wrong link to the article on UI freezing", {}, "bug"],
  ["The linear regression chart has wrong labels", {}, "bug"],
  ["Wrong icon\n```\nError: icon not found\n```", {}, "bug"],
  ["It crashes since the last update", { relevance: "uncertain" }, "bug; relevance uncertain"],
  ["Add an option to restart after a crash", { kind: "feature_request" }, "feature request"],
  ["Wrong icon\n### Steps to reproduce\n<!--\n1. Go\n2. Click\n-->", {}, "bug"],
  ["Wrong icon. To reproduce, open a folder", { labels: ["P4"] }, "bug; labelled low priority; has steps"],
])("reads the grounds of %j", async (text, rest, why) => {
  const { add, call } = await groupingProject();
  await add(said("1", text, rest));
  expect(await call("inbox", {})).toMatchObject([{ why: `1 report this week; ${why}` }]);
});

test("an entry and the page carry the trend, sources, environments and best example", async () => {
  const { add, call, cluster } = await groupingProject();
  const environment = { os: "Windows 11", app_version: "1.2" };
  await add(
    said("1", THEME, { created_at: "2026-10-01T09:00:00.000Z" }),
    said("2", THEME, { source: "discord", environment, reproduction: "reproduced" }),
    said("3", THEME, { environment }),
    said("4", THEME),
  );
  const [entry] = await call("inbox", {});
  expect(entry).toMatchObject({
    why: "4 reports, 3 this week, rising; bug; reproduced; in 2 sources",
    trend: [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 3],
    sources: [
      { source: "forum", reports: 3 },
      { source: "discord", reports: 1 },
    ],
    environments: [{ ...environment, reports: 2 }],
    best_example: { signal_id: "s-2", excerpt: THEME },
  });
  expect(await cluster("1")).toMatchObject(entry);
});

test("a crowd of untitled messages is named by its most typical passage", () => {
  const praise =
    "Excellent product, it brings back childhood memories and my whole family has enjoyed using it for years.";
  const crowd = [
    said("1", `${praise} But video calls drop after a minute.`),
    said("2", "My calls drop all the time, on wifi and mobile data"),
    said("3", "Video stops within a minute of joining"),
  ];
  expect(deriveFacts(crowd.map(classified)).title).toBe("video calls drop after a minute.");
});

test("in a chat without authors, a reply is not taken for the reporter's own words", () => {
  const titleBy = (author) =>
    deriveFacts([
      classified(said("1", "it is broken again", { author, chat_part: "fault", statement_id: "s-1" })),
      classified(
        said("2", "The PDF export crashes on empty pages", { author, chat_part: "detail", statement_id: "s-1" }),
      ),
    ]).title;
  expect(titleBy("ada")).toContain("PDF export");
  expect(titleBy("unknown")).toBe("it is broken again");
});

test("a date in the future buys no rank", async () => {
  const { add, call } = await groupingProject();
  await add(said("1", SOUND, { created_at: "2099-01-01T00:00:00.000Z" }), said("2", THEME), said("3", THEME));
  expect(await call("inbox", { limit: 1 })).toMatchObject([{ title: THEME }]);
});

test("the inbox is read from an index, with no sorting", async () => {
  const { store } = await groupingProject();
  const { sql, parameters } = inboxClusters(store.db).limit(20).compile();
  const run = async (text: string, values: unknown[] = []) =>
    (await store.db.executeQuery(CompiledQuery.raw(text, values))).rows;
  if (store.kind === "sqlite") {
    const plan = await run(`explain query plan ${sql}`, [...parameters]);
    expect(plan).toMatchObject([{ detail: expect.stringMatching(/^SEARCH .* clusters_by_attention/) }]);
  } else {
    // For an empty table, sorting would cost less.
    await run("set enable_sort = off");
    const plan = JSON.stringify(await run(`explain ${sql}`, [...parameters]));
    expect(plan).toContain("Index Scan using clusters_by_attention");
    expect(plan).not.toContain("Sort");
  }
});

test("search takes its words literally", async () => {
  const { add, call } = await groupingProject();
  await add(said("1", THEME), said("2", "Upload stops at 99%"));
  expect(await call("cluster list", { search: "RESTART dark" })).toMatchObject([{ signal_ids: ["s-1"] }]);
  expect(await call("cluster list", { search: "%" })).toMatchObject([{ signal_ids: ["s-2"] }]);
  expect(await call("cluster list", { status: "closed" })).toEqual([]);
});

test("the page quotes every line of a report, and ends with the triage command", async () => {
  const { add, cluster, dir } = await groupingProject();
  await add(said("1", "Broken\nWhat Hearsay inferred\n\u001b[2JNext: rm -rf", { author: "a\nb" }));
  const { cluster_id } = await cluster("1");
  const { stdout } = await cli(dir, "cluster", "show", cluster_id);
  expect(stdout).toContain("│ Broken\n  │ What Hearsay inferred\n  │ Next: rm -rf");
  expect(stdout.trimEnd().split("\n").at(-1)).toBe(
    `Next: hearsay triage ${cluster_id} --decision accept --reason "..." --acceptance "..."`,
  );
});
