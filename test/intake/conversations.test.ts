import { expect, test } from "vitest";
import { type TestProject, testProject } from "../support/project.ts";

type Line = [second: number, author: string, body: string, fields?: object];

const rows = (lines: Line[], source = "discord") =>
  lines.map(([second, author, body, fields]) => ({
    source,
    source_scope: "general",
    source_id: String(second),
    created_at: new Date(Date.UTC(2026, 9, 19, 9, 0, second)).toISOString(),
    author,
    body,
    ...fields,
  }));

async function talk(project: TestProject) {
  const signals = await project.call("signal list", {});
  return signals.map(({ source_id, thread, author_role }) => `${source_id} in ${thread}: ${author_role}`);
}

const CHANNEL: Line[] = [
  [0, "user-a", "hi all"],
  [10, "user-a", "the pdf export"],
  [15, "user-b", "Would be nice to have a dark theme for the sidebar"],
  [20, "user-a", "it just does not"],
  [25, "user-a", "work since 2.3.1 on Windows 11"],
  [60, "user-c", "have you tried exporting a smaller pdf?"],
  [90, "user-d", "same here"],
  [120, "user-e", "@user-b that is under Appearance"],
  [150, "user-c", "My calendar widget crashes when a reminder fires"],
  [600, "user-a", "yes, with one page"],
  [700, "user-f", "Looking into it", { author_role: "staff", thread: "20" }],
  [9000, "user-a", "the toolbar is purple"],
];

test("interleaved talk is untangled, and only those with the problem count", async () => {
  const project = testProject();
  await project.importRows(rows(CHANNEL));
  expect(await talk(project)).toEqual([
    "0 in 0: reporter",
    "10 in 0: reporter",
    "15 in 15: reporter",
    "20 in 0: reporter",
    "25 in 0: reporter",
    "60 in 0: helper",
    "90 in 0: reporter",
    "120 in 15: helper",
    "150 in 150: reporter",
    "600 in 0: reporter",
    "700 in 0: staff",
    "9000 in 9000: reporter",
  ]);
  const [, part] = await project.call("signal list", {});
  expect(part).toMatchObject({ kind: "bug_candidate", environment: { os: "Windows 11", app_version: "2.3.1" } });
  const problems = await project.call("cluster list", {});
  expect(problems.find(({ cluster_id }) => cluster_id === part.cluster_id)).toMatchObject({
    people: 2,
    kind: "bug_candidate",
  });
  expect(await project.importRows(rows(CHANNEL))).toMatchObject({ unchanged: CHANNEL.length });
});

test("messages that arrive one by one end as those that arrive together", async () => {
  const [together, apart] = [testProject(), testProject()];
  await together.importRows(rows(CHANNEL));
  for (const row of rows(CHANNEL)) await apart.importRows([row]);
  expect(await talk(apart)).toEqual(await talk(together));
  expect((await apart.call("signal list", {}))[1]).toMatchObject({ kind: "bug_candidate", relevance: "relevant" });
});

test("one author's two problems stay two, and Chinese talk is read too", async () => {
  const project = testProject();
  await project.importRows(
    rows([
      [0, "user-a", "The pdf export crashes on large tables"],
      [30, "user-a", "Calendar reminders are broken on mobile"],
      [4000, "user-b", "更新之後"],
      [4010, "user-b", "一打開相簿就閃退"],
      [4050, "user-c", "試試清除快取"],
      [4070, "user-d", "我也是"],
    ]),
  );
  expect(await talk(project)).toEqual([
    "0 in 0: reporter",
    "30 in 30: reporter",
    "4000 in 4000: reporter",
    "4010 in 4000: reporter",
    "4050 in 4000: helper",
    "4070 in 4000: reporter",
  ]);
});

test("a tracker's threads stay as they are, and its helpers, staff and bots are told apart", async () => {
  const project = testProject({ staff: ["@User-S"] });
  const thread = { thread: "0" };
  const lines: Line[] = [
    [0, "user-a", "Export crashes"],
    [5, "user-a", "and so on"],
    [10, "user-b", "Did you try the nightly? That crash may be fixed.", thread],
    [20, "user-c", "I tried the nightly, it crashes too", thread],
    [30, "user-s", "Confirmed", thread],
    [40, "stale[bot]", "No activity", thread],
  ];
  await project.importRows(rows(lines, "forum"));
  expect(await talk(project)).toEqual([
    "0 in 0: reporter",
    "5 in 5: reporter",
    "10 in 0: helper",
    "20 in 0: reporter",
    "30 in 0: staff",
    "40 in 0: bot",
  ]);
});
