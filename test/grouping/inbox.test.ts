import { CompiledQuery } from "kysely";
import { expect, test } from "vitest";
import { inboxClusters } from "../../src/store/clusters.ts";
import { cli } from "../support/cli.ts";
import { EXPORT, groupingProject, SOUND, said, THEME } from "./project.ts";

test("ranks by distinct people and severity, says why, and heads the list", async () => {
  const { add, call } = await groupingProject();
  await add(
    ...["1", "2", "3"].map((id) => said(id, SOUND, { author: "loud" })),
    said("4", THEME, { author: "ann", created_at: "2026-10-01T09:00:00.000Z" }),
    said("5", THEME, { author: "bo" }),
    said("6", THEME, { author: "cy", author_role: "staff" }),
    said("7", `${EXPORT}\n1. Export\n2. Open it`, { critical: "data_loss" }),
    said("8", "Deploy finished", { author_role: "bot", critical: "security" }),
  );
  const inbox = await call("inbox", {});
  expect(inbox.map(({ why }) => why)).toEqual([
    "1 report this week; data loss; bug; has steps",
    "2 people, 1 this week; bug",
    "1 person this week; bug",
  ]);
  expect(await call("cluster list", { limit: 3 })).toEqual(inbox.map(({ why: _, ...cluster }) => cluster));
});

test("a date in the future buys no rank", async () => {
  const { add, call } = await groupingProject();
  await add(said("1", SOUND, { created_at: "2099-01-01T00:00:00.000Z" }), said("2", THEME), said("3", THEME));
  expect(await call("inbox", { limit: 1 })).toMatchObject([{ title: THEME }]);
});

test("the inbox is read from an index, with no sorting", async () => {
  const { store } = await groupingProject();
  const { sql, parameters } = inboxClusters(store.db).limit(20).compile();
  const { rows } = await store.db.executeQuery(CompiledQuery.raw(`explain query plan ${sql}`, [...parameters]));
  expect(rows).toMatchObject([{ detail: expect.stringMatching(/^SEARCH .* clusters_by_attention/) }]);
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
