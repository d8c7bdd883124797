import { expect, test } from "vitest";
import { perform } from "../../src/operations/index.ts";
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

async function threads(lines: Line[], perImport = lines.length) {
  const project = testProject();
  for (let start = 0; start < lines.length; start += perImport)
    await project.importRows(rows(lines.slice(start, start + perImport)));
  return (await project.call("signal list", {})).map(({ thread }) => Number(thread));
}

test("in a slow channel a late answer finds its question, and a new question starts anew", async () => {
  expect(
    await threads([
      [0, "user-a", "Does anyone know how to export a notebook to pdf?"],
      [1500, "user-b", "you can export the notebook from the File menu"],
      [2100, "user-a", "ah thanks, found it"],
      [9000, "user-c", "Hi, is there a way to change the calendar's first weekday?"],
      [9900, "user-d", "Hello, my phone does not sync since yesterday"],
      [12000, "user-b", "the weekday is in the calendar settings"],
      [12600, "user-c", "ok, thank you"],
      [90000, "user-a", "Can I share a folder with my team?"],
    ]),
  ).toEqual([0, 0, 0, 9000, 9900, 9000, 9000, 90000]);
});

test("Chinese talk is untangled by shared pairs of characters, and by names with no space after them", async () => {
  expect(
    await threads([
      [0, "小明", "請問筆記可以匯出成表格嗎？"],
      [200, "Mei Lin", "大家好，有人知道行事曆的提醒怎麼關掉嗎"],
      [500, "阿華", "匯出表格在檔案選單裡"],
      [700, "老王", "@Mei Lin到設定頁看看"],
      [800, "小美", "@小明記得先更新"],
      [900, "Mei Lin", "好的，謝謝"],
    ]),
  ).toEqual([0, 200, 0, 200, 0, 200]);
});

test("a log longer than the channel's memory is split alike, however it is cut into imports", async () => {
  let seed = 7;
  const below = (limit: number): number => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  let second = 0;
  const lines = Array.from({ length: 260 }, (_, index): Line => {
    second += index === 30 ? 40_000 : 1 + below(200);
    const [topic, other] = [`widget${below(40)}`, `user-${below(40)}`];
    const bodies = [`how do I open ${topic}?`, `${other}: use ${topic}`, "thanks", `${topic} is grey`];
    return [second, `user-${below(40)}`, bodies[below(bodies.length)] ?? ""];
  });
  const together = await threads(lines);
  expect(new Set(together).size).toBeLessThan(200);
  expect(await threads(lines, 110)).toEqual(together);
});

/** Not a whole day, since a row dated at the very time of its import counts as undated. */
const DAY = 90_000;
const SUPPORT: Line[] = [
  [0, "user-a", "hi all"],
  [600, "user-a", "Hello again. The pdf export fails on large tables. Any ideas?"],
  [660, "user-h", "@user-a which version are you on?"],
  [DAY, "user-b", "sync doesn't work on my tablet"],
  [DAY + 60, "user-h", "@user-b you need to sign in first"],
  [2 * DAY, "user-b", "thanks, that worked"],
  [3 * DAY, "user-h", "the nightly cannot be signed"],
  [4 * DAY, "user-c", "How do I change the font size?"],
  [4 * DAY + 60, "user-h", "@user-c open Appearance and drag the slider"],
  [5 * DAY, "user-d", "how can I change the font size"],
  [6 * DAY, "user-e", "Is there a way to print a notebook?"],
  [6 * DAY + 60, "user-h", "@user-e on which device?"],
];

async function outcome(project: TestProject) {
  const brief = async (unanswered: boolean) =>
    (await project.call("questions", { unanswered })).map(({ title, state, people, answer }) => [
      title,
      state,
      people,
      answer?.text,
    ]);
  return {
    problems: (await project.call("cluster list", {})).map(({ title, people }) => [title, people]),
    answered: await brief(false),
    unanswered: await brief(true),
  };
}

test("only a stated problem opens one, questions have their own list, and late messages revise both", async () => {
  const [together, apart] = [testProject(), testProject()];
  await together.importRows(rows(SUPPORT));
  expect(await outcome(together)).toEqual({
    problems: [["The pdf export fails on large tables.", 1]],
    answered: [
      ["How do I change the font size?", "answered", 2, "@user-c open Appearance and drag the slider"],
      ["sync doesn't work on my tablet", "solved", 1, "@user-b you need to sign in first"],
    ],
    unanswered: [["Is there a way to print a notebook?", "unanswered", 1, undefined]],
  });
  for (const [from, to] of [
    [0, 1],
    [1, 5],
    [5, 7],
  ])
    await apart.importRows(rows(SUPPORT.slice(from, to)));
  expect((await outcome(apart)).problems.flat()).toContain("the nightly cannot be signed");
  await apart.importRows(rows(SUPPORT.slice(7)));
  expect(await outcome(apart)).toEqual(await outcome(together));
  expect(await talk(apart)).toEqual(await talk(together));
});

test("a plain report ranks above a newer and less likely one, until a person labels that", async () => {
  const { importRows, call } = testProject();
  const plain = "Printing fails with `Error: no such font` when I click the print button";
  await importRows(
    rows([
      [0, "user-a", plain],
      [86_400, "user-b", "the contact list doesn't sort by name"],
    ]),
  );
  const [first, second] = await call("inbox", {});
  expect([first?.why, second?.why]).toEqual([
    expect.not.stringContaining("likely"),
    expect.stringMatching(/\d% likely/),
  ]);
  await call("signal label", { signal_id: second?.signal_ids[0], kind: "bug_candidate" });
  expect((await call("inbox", {}))[0]?.cluster_id).toBe(second?.cluster_id);
});

test("a label and a decision outlast the verdict, and a title keeps no erased or private words", async () => {
  const project = testProject();
  const shown = { visibility: "public" };
  await project.importRows(
    rows([
      [0, "user-a", "the zebra export", shown],
      [10, "user-a", "it just does not work", shown],
      [20, "user-a", "the okapi export crashes as well", { thread: "0" }],
      [DAY, "user-b", "sync doesn't work on my tablet"],
      [2 * DAY, "user-c", "the toolbar is purple"],
    ]),
  );
  const titles = async () => (await outcome(project)).problems.map(([title]) => title).sort();
  expect(await titles()).toEqual(["sync doesn't work on my tablet", "the zebra export it just does not work"]);
  const [zebra, , , sync, toolbar] = await project.call("signal list", {});
  await project.call("triage", { cluster_id: sync.cluster_id, decision: "defer", reason: "later" });
  await project.importRows(rows([[DAY + 60, "user-b", "my bad, I had it turned off"]]));
  await project.call("signal label", { signal_id: toolbar.signal_id, kind: "bug_candidate" });
  await project.call("signal forget", { signal_ids: [zebra.signal_id] });
  expect(await titles()).toEqual(["it just does not work", "sync doesn't work on my tablet", "the toolbar is purple"]);
  await project.call("signal unlabel", { signal_id: toolbar.signal_id });
  expect(await titles()).toHaveLength(2);
});

test("a question that recurs over months is one, and its answer is the reply that answers it", async () => {
  const project = testProject();
  const inThread = (second: number) => ({ thread: String(second) });
  await project.importRows(
    rows([
      [-400 * DAY, "user-a", "How do I move my notebooks to a new laptop?"],
      [60 - 400 * DAY, "user-h", "Your system is? Have you tried restarting the laptop?", inThread(-400 * DAY)],
      [120 - 400 * DAY, "user-h", "> How do I move my notebooks\nCopy the `notebooks` folder.", inThread(-400 * DAY)],
      [0, "user-b", "Is there a way to move notebooks from one laptop to another?"],
      [DAY, "user-c", "How do I print a calendar?"],
      [DAY + 60, "user-h", "open the File menu and choose Print", inThread(DAY)],
      [DAY + 90, "user-h", "👍", inThread(DAY)],
    ]),
  );
  expect((await outcome(project)).answered).toEqual([
    ["How do I move my notebooks to a new laptop?", "answered", 2, "Copy the `notebooks` folder."],
    ["How do I print a calendar?", "answered", 1, "open the File menu and choose Print"],
  ]);
});

test("a problem's id outlasts its statement, and a follower goes where its statement is", async () => {
  const project = testProject();
  const thread = { thread: "0" };
  const problems = () => project.call("cluster list", {});
  await project.importRows(rows([[0, "user-a", "sync doesn't work on my tablet"]]));
  const [{ cluster_id }] = await problems();
  await project.importRows(rows([[30, "user-a", "my bad, I had it turned off", thread]]));
  expect(await problems()).toEqual([]);
  expect(await project.call("cluster show", { cluster_id })).toMatchObject({ status: "closed", reports: 0 });

  const later = { thread: String(DAY) };
  await project.importRows(
    rows([
      [DAY, "user-b", "The pdf export fails on large tables"],
      [DAY + 30, "user-c", "My calendar widget crashes on startup", later],
      [DAY + 60, "user-d", "same here", later],
    ]),
  );
  expect(await problems()).toHaveLength(2);
  await project.importRows(rows([[DAY + 30, "user-c", "sorry to hear that", later]]));
  expect(await problems()).toMatchObject([{ title: "The pdf export fails on large tables", people: 2 }]);
});

test("questions show a reader nothing private, and nothing that was forgotten", async () => {
  const project = testProject();
  await project.importRows(
    rows([
      [0, "user-a", "How do I change the font size?", { visibility: "public" }],
      [60, "user-h", "open Appearance and drag the slider", { thread: "0" }],
      [DAY, "user-b", "How can I change the font size of the zebra?"],
    ]),
  );
  const outsider = project.session().as({ id: "token:test", roles: ["owner"], clearance: "public" }, { remote: true });
  expect(await perform(outsider, "questions", {})).toEqual([]);
  expect(await perform(outsider, "questions", { unanswered: true })).toMatchObject([{ people: 1, answer: null }]);
  const [first, answer] = await project.call("signal list", {});
  await project.call("signal forget", { signal_ids: [first.signal_id, answer.signal_id] });
  expect(await outcome(project)).toMatchObject({
    answered: [],
    unanswered: [["How can I change the font size of the zebra?", "unanswered", 1, undefined]],
  });
});

test("a thread longer than one stretch is judged to its end, and again when it goes on", async () => {
  const project = testProject();
  const thread = { thread: "0" };
  const talk = Array.from({ length: 500 }, (_, index): Line => [index * 400, "user-a", "ok", thread]);
  await project.importRows(rows([...talk, [3 * DAY, "user-b", "The pdf export fails on large tables", thread]]));
  await project.importRows(rows([[3 * DAY + 60, "user-c", "same here", thread]]));
  expect((await outcome(project)).problems).toEqual([["The pdf export fails on large tables", 2]]);
});
