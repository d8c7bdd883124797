import { expect, test, vi } from "vitest";
import { Config } from "../../src/core/config/config.ts";
import { DAY_MS } from "../../src/core/time/period.ts";
import { readSituation } from "../../src/engine/notices/plan.ts";
import { noticeStep } from "../../src/engine/notices/step.ts";
import { wordMatters } from "../../src/engine/notices/wording.ts";
import { runStep } from "../../src/engine/run-step.ts";
import { type TestProject, testProject } from "../support/project.ts";
import { everyRow } from "../upkeep/support.ts";
import { hook, listed, report, WEBHOOK } from "./support.ts";

const THEME = report("1", "Theme resets after a restart");
const PRINT = report("2", "Printing cuts off the last line");
const HOLE = report("3", "SQL injection vulnerability in the zebrafish login form");

async function setUp(rows: object[], notices: object[] = [WEBHOOK]) {
  const receiver = await hook();
  const project = testProject({ notices });
  async function add(row: object & { title: string }) {
    await project.importRows([row]);
    return String((await project.call("cluster list", {})).find(({ title }) => title === row.title)?.cluster_id);
  }
  if (rows.length > 0) await project.importRows(rows);
  return { ...project, receiver, add, run: () => project.call("run", { once: true }) };
}

const reject = ({ call }: TestProject, cluster_id: string) =>
  call("triage", { cluster_id, decision: "reject", reason: "Out of scope" });

test("a run sends one batch of what waits, each thing once, and again only if it waits anew", async () => {
  const project = await setUp([]);
  const { receiver, run, add, call } = project;
  const [theme, print] = [await add(THEME), await add(PRINT)];
  await reject(project, print);
  await run();
  const [notice, ...others] = receiver.news();
  expect([notice, others]).toMatchObject([{ type: "waiting", summary: "1 problem to decide on", urgent: false }, []]);
  expect(notice?.sections[0]?.items).toMatchObject([{ title: THEME.title, command: `hearsay cluster show ${theme}` }]);

  const before = await everyRow(project);
  await run();
  expect([receiver.requests.length, await everyRow(project)]).toEqual([1, before]);

  vi.stubEnv("HEARSAY_PUBLIC_URL", "https://hearsay.example.com");
  await call("cluster close", { cluster_id: theme, as: "obsolete", reason: "Old" });
  await call("cluster reopen", { cluster_id: theme, reason: "It is back" });
  await run();
  expect(receiver.news()).toMatchObject([
    { sections: [{ items: [{ url: `https://hearsay.example.com/problems/${theme}` }] }] },
  ]);
  expect(await call("notice list", {})).toMatchObject([
    { subjects: [theme] },
    { notice_id: notice?.id, status: "sent" },
  ]);
});

test("each destination reads only what its clearance allows, in notices and in the digest", async () => {
  const staff = await hook("STAFF_URL");
  const hidden = report("4", "Invoices of Quokka Ltd show no total", { visibility: "internal" });
  const daily = { kind: "webhook", digest: "daily" };
  const destinations = [
    { ...WEBHOOK, ...daily },
    { ...daily, url_env: "STAFF_URL", clearance: "private" },
  ];
  const { receiver, run, clock } = await setUp([THEME, HOLE, hidden], destinations);
  await run();
  clock.jump(DAY_MS);
  await run();
  const [open, cleared] = [receiver.news(), staff.news()];
  const summary = "1 critical report to look at and 2 problems to decide on";
  for (const notices of [open, cleared]) expect(notices).toMatchObject([{ urgent: true, summary }, { type: "digest" }]);
  for (const notice of open) {
    expect(notice.text).toContain(THEME.title);
    expect(JSON.stringify(notice)).not.toMatch(/zebrafish|injection|security|Quokka|user-[34]/i);
  }
  for (const { text } of cleared) expect(text).toMatch(/zebrafish[\s\S]*Quokka/);
});

test("a failed notice shows in status, holds up no other, and goes again under its id without what was settled", async () => {
  const other = await hook("OTHER_URL");
  const project = await setUp([], [WEBHOOK, { kind: "webhook", url_env: "OTHER_URL" }]);
  const { receiver, run, add } = project;
  const [theme, print] = [await add(THEME), await add(PRINT)];
  receiver.answers.push(() => ({ status: 503 }));
  const { steps, retrying } = await run();
  expect(steps.map(({ result }) => result)).toEqual(["postponed", "done"]);
  expect(retrying).toMatchObject([{ subject: "notices:webhook:NOTICE_URL", error: expect.stringContaining("503") }]);
  expect(JSON.stringify(await everyRow(project))).not.toMatch(/zq81|127\.0\.0\.1/);
  const [failed] = receiver.news();

  await reject(project, theme);
  const later = await add(report("5", "Search ignores accents"));
  expect((await run()).retrying).toEqual([]);
  const sent = receiver.news();
  expect(listed(sent)).toEqual([[`decide ${print}`], [`decide ${later}`]]);
  expect(sent.map(({ id }) => id === failed?.id)).toEqual([true, false]);
  expect(other.news()).toHaveLength(2);
});

test("a short rate limit is waited out, a long one and a pause are kept to, and a settled notice is withdrawn", async () => {
  const project = await setUp([THEME]);
  const { receiver, run, add, call, clock } = project;
  const limit = (seconds: string) => () => ({ status: 429, headers: { "retry-after": seconds } });
  receiver.answers.push(limit("0"), () => ({}), limit("600"));
  await call("pause", { activities: ["notices"] });
  await run();
  expect(receiver.news()).toEqual([]);
  await call("resume", {});
  await run();
  const print = await add(PRINT);
  await run();
  expect((await run()).retrying).toMatchObject([{ retry_at: "2026-10-20T09:10:00.000Z" }]);
  await reject(project, print);
  clock.jump(600_000);
  await run();
  expect(receiver.news()).toHaveLength(3);
  expect((await call("notice list", {})).map(({ status }) => status)).toEqual(["withdrawn", "sent"]);
});

test("while watching, a batch waits for its window, and a critical report does not", async () => {
  const { receiver, add, session, clock } = await setUp([]);
  const project = await session().project();
  const step = noticeStep("window");
  const look = () => runStep(project, step, "notices:webhook:NOTICE_URL").then(() => listed(receiver.news()));
  await add(THEME);
  expect(await look()).toEqual([]);
  clock.jump(59_000);
  await add(PRINT);
  expect(await look()).toEqual([]);
  clock.jump(1000);
  expect((await look()).map(({ length }) => length)).toEqual([2]);
  const hole = await add(HOLE);
  expect(await look()).toEqual([[`critical ${hole}`]]);
});

test("the digest goes once however long the downtime, and old notices are trimmed", async () => {
  const { receiver, run, clock, call } = await setUp([THEME]);
  const types = async (days: number) => {
    clock.jump(days * DAY_MS);
    await run();
    return receiver.news().map(({ type }) => type);
  };
  // It starts on a Tuesday.
  expect([await types(0), await types(5), await types(1)]).toEqual([["waiting"], [], ["digest"]]);
  expect([await types(100), await types(0)]).toEqual([["digest"], []]);
  expect(await call("notice list", {})).toMatchObject([{ summary: "feedback digest, 2026-10-26 to 2027-02-03" }]);
});

test("a test notice goes to the destination that is named, and a failed one is not tried again", async () => {
  const { receiver, call, run } = await setUp([], [WEBHOOK, { kind: "slack", url_env: "UNSET_URL" }]);
  expect(await call("notice test", { destination: "webhook" })).toMatchObject([{ status: "sent" }]);
  expect(await call("notice test", { destination: "slack" })).toMatchObject([{ error: "UNSET_URL is not set." }]);
  await expect(call("notice test", { destination: "irc" })).rejects.toMatchObject({ code: "unknown_destination" });
  expect([(await run()).retrying, receiver.news()]).toMatchObject([[], [{ type: "test" }]]);
});

test.each([
  [[{ kind: "webhook", url_env: "https://example.com/hook" }], "not its value"],
  [[WEBHOOK, WEBHOOK], "a name of its own"],
  [[{ kind: "email", url_env: "SMTP_URL", to: "a@example.com\nBcc: b@example.com" }], "expected an address"],
  [[{ ...WEBHOOK, digest_at: "9am" }], "a time of day"],
])("the config refuses %j", (notices, message) => {
  expect(Config.safeParse({ notices }).error?.issues[0]?.message).toContain(message);
});

test("an item links to its issue in a configured repository, with the comment to type unless it is about security", async () => {
  const issue = (row: typeof THEME, source_scope: string) => {
    return { ...row, source: "gitea", source_scope, source_url: `https://forge.example/issues/${row.source_id}` };
  };
  const { session } = await setUp([issue(THEME, "acme/notes"), issue(HOLE, "acme/notes"), issue(PRINT, "eve/other")]);
  const stored = await session().project();
  const sources = [{ kind: "gitea", url: "http://127.0.0.1:1", repo: "Acme/notes" }];
  async function places(tracker: string) {
    const project = { ...stored, config: Config.parse({ sources, autonomy: { tracker } }) };
    const { sections } = await wordMatters(project, "private", (await readSituation(project)).matters);
    const items = sections.flatMap((section) => section.items);
    return [THEME, HOLE, PRINT]
      .map((row) => items.find(({ title }) => title === row.title))
      .map((item) => `${item?.url} ${item?.command?.split(" ", 2).join(" ")}`);
  }
  const others = ["https://forge.example/issues/3 hearsay cluster", "null hearsay cluster"];
  expect(await places("auto")).toEqual(["https://forge.example/issues/1 /hearsay accept", ...others]);
  expect(await places("off")).toEqual(["https://forge.example/issues/1 hearsay cluster", ...others]);
});
