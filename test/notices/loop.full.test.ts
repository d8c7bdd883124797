import { expect, onTestFinished, test, vi } from "vitest";
import { addFailure, clearFailures } from "../../src/store/step-failures.ts";
import { underReview } from "../forges/review-stage.ts";
import { startCli } from "../support/cli.ts";
import { acceptedTask, BUGGY, REPORT } from "../support/loop.ts";
import { testProject } from "../support/project.ts";
import { git, write } from "../support/repository.ts";
import { standIn } from "../support/stand-in.ts";
import { newFile } from "../upkeep/support.ts";
import { hook, listed, report, WEBHOOK } from "./support.ts";

test("a patch to review is told once, and a rollback as urgent", async () => {
  const receiver = await hook();
  const reports = [{ ...REPORT, visibility: "public" }];
  const options = { reviewer: null, reports, config: { notices: [WEBHOOK] } };
  const { run, call, merge, task, task_id, dir, calls } = await acceptedTask(options);
  const told = () => run().then(() => listed(receiver.news()));
  expect(await told()).toEqual([[`review ${task_id}`]]);
  expect(calls("worker")[0].env).not.toHaveProperty("NOTICE_URL");
  await call("task review", { task_id, head: String((await task()).head), verdict: "approve" });
  await merge();

  write(dir, { "src/slug.js": `${BUGGY}// Rewritten.\n` });
  git(dir, "commit", "-qam", "Rewrite slug");
  git(dir, "tag", "v1.0.1");
  await run();
  const item = { title: REPORT.title, command: `hearsay task rollback ${task_id}` };
  expect(receiver.news()).toMatchObject([{ urgent: true, sections: [{ kind: "rollback", items: [item] }] }]);
  expect(await told()).toEqual([]);
});

test("on a forge, each notice links to where the next act is done", async (context) => {
  const receiver = await hook();
  const config = { notices: [WEBHOOK], autonomy: { work: "auto", publish: "auto", tracker: "auto" } };
  const { run, api, approve, requestChanges, number, issue } = await underReview(context, "github", { config });
  await requestChanges("writer", number, { body: "Trim it too" });
  await run();
  await approve("writer", number);
  await run();
  await api("admin", "PATCH", `/pulls/${number}`, { base: "other" });
  await run();
  const told = receiver
    .news()
    .map(({ sections }) => sections.flatMap(({ kind, items }) => items.map((item) => ({ kind, ...item }))));
  const pull = expect.stringMatching(`/pulls?/${number}$`);
  expect(told).toMatchObject([
    [
      {
        kind: "decide",
        url: expect.stringMatching(`/issues/${issue}$`),
        command: expect.stringMatching("^/hearsay accept"),
      },
    ],
    [{ kind: "review", title: REPORT.title, why: "its pull request needs a review", url: pull, command: null }],
    [{ kind: "review", url: pull }],
    [{ kind: "merge", url: pull, command: "/hearsay merge" }],
    [{ kind: "merge", why: "its pull request: it no longer leads to main", url: pull, command: null }],
  ]);
});

test("a source is told of once for each outage, and a step each time that it is parked", async () => {
  const receiver = await hook();
  let status = 404;
  const feed = await standIn(() => ({ status, body: "<rss><channel><title>News</title></channel></rss>" }));
  onTestFinished(feed.close);
  const { call, clock, session } = testProject({ notices: [WEBHOOK], sources: [{ kind: "feed", url: feed.url }] });
  async function told(answer: number) {
    status = answer;
    clock.jump(600_000);
    await call("run", { once: true });
    return receiver.news().map(({ summary }) => summary);
  }
  const outage = ["1 failing source"];
  expect([await told(404), await told(403), await told(200), await told(404)]).toEqual([outage, [], [], outage]);

  const { db } = (await session().project()).store;
  const subject = String((await call("status", {})).waiting[0]?.subject);
  for (const _ of ["once", "again"]) {
    await addFailure(db, { step: "collect", subject, failures: 5, error: "It broke", hint: "", retry_at: null });
    expect(await told(200)).toEqual(["1 parked step"]);
    await clearFailures(db, { subject });
    expect(await told(200)).toEqual([]);
  }
  expect(JSON.stringify(receiver.posts().map(({ body }) => body))).not.toContain(new URL(feed.url).host);
});

test("an old project gets one bounded message, and no more from its backlog or from a restore", async () => {
  const receiver = await hook();
  const { call, importRows, clock } = testProject({ notices: [WEBHOOK] });
  const word = (at: number) => (at * 7919 + 50_000).toString(36);
  const rows = Array.from({ length: 25 }, (_, at) => report(`${at}`, `${word(at)} fails in ${word(at + 99)}`));
  await importRows(rows.map((row) => ({ ...row, created_at: "2026-09-01T00:00:00Z" })));
  const file = newFile();
  await call("backup", { file });
  clock.jump(1000);
  await call("run", { once: true });
  expect(receiver.news()).toMatchObject([{ summary: "20 problems to decide on" }]);

  const [top] = await call("inbox", {});
  await call("restore", { file });
  await call("triage", { cluster_id: String(top?.cluster_id), decision: "reject", reason: "Out of scope" });
  await call("run", { once: true });
  expect(receiver.news()).toEqual([]);
});

test("a notice that a kill interrupts goes again as it was, and a watcher sends its batch", async () => {
  const receiver = await hook();
  const { dir, importRows } = testProject({ notices: [{ ...WEBHOOK, window: "1ms" }] });
  await importRows([report("1", "Theme resets after a restart")]);
  const killed = startCli(dir, ["run", "--once"]);
  receiver.answers.push(async () => {
    killed.child.kill("SIGKILL");
    return killed.finished.then(() => ({}));
  });
  await killed.finished;

  const watcher = startCli(dir, ["run", "--watch"]);
  onTestFinished(() => void watcher.child.kill("SIGKILL"));
  const posts = (length: number) => vi.waitFor(() => expect(receiver.posts()).toHaveLength(length), 120_000);
  await posts(2);
  const [first, second] = receiver.news();
  expect(second).toEqual(first);
  // This import runs on the test's clock, which is behind the watcher's.
  await importRows([report("2", "Printing cuts off the last line", { created_at: "2099-01-01T00:00:00Z" })]);
  await posts(3);
  watcher.child.kill("SIGINT");
  expect((await watcher.finished).status).toBe(130);
});
