import type { Page } from "playwright-core";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { proposeCandidates } from "../../src/store/candidates.ts";
import { updateOutboxItem } from "../../src/store/outbox.ts";
import { ANSWERS, candidate, draftQuestions, STALE_GOLDEN } from "../approvals/support.ts";
import { withLessons } from "../lessons/proposing.ts";
import { expectAccessible, openDashboard } from "../support/browser.ts";
import { caseFile } from "../support/cases.ts";
import { REPORT, reportedProblem } from "../support/loop.ts";
import { serveProject } from "../support/server.ts";
import { triaged } from "../triage/support.ts";

const HOSTILE = '<img src="x" onerror="document.title=1">';

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const sees = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();
const openTab = (page: Page, name: string) => page.locator(".approval-tabs").getByRole("link", { name }).click();

/** Passes axe as it is, and dark on a phone, where it does not scroll sideways. */
async function expectUsable(page: Page) {
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 390, height: 800 });
  await expectAccessible(page);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(390);
  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize({ width: 1440, height: 900 });
}

async function answerGate(page: Page) {
  await page.getByLabel("Is it real?").fill(ANSWERS.real);
  await page.getByLabel("Is it new?").fill(ANSWERS.new);
  await page.getByLabel("Is it decidable?").fill(ANSWERS.decidable);
  await page.keyboard.press("Control+Enter");
}

test("a proposed decision is dismissed with a reason", async (context) => {
  const { run, call, dir } = await triaged({ autonomy: { accept: "ask" } });
  await run();
  const page = await openDashboard(context, await serveProject(dir), { path: "/approvals" });
  await press(page, "Dismiss");
  await page.getByLabel("Reason").fill("Not this year");
  await expectUsable(page);
  await press(page, "Dismiss proposal");
  await sees(page, "Dismissed.");
  expect(await call("proposal list", { all: true })).toMatchObject([{ status: "dismissed" }]);
});

test("a proposed decision is approved, and its task started, reviewed and merged", async (context) => {
  const { run, call, dir } = await triaged({ autonomy: { accept: "ask", work: "ask" }, reviewer: null });
  await run();
  const page = await openDashboard(context, await serveProject(dir), { path: "/approvals" });
  await sees(page, "Only the first space is replaced");
  await expectUsable(page);
  await press(page, "Approve decision");
  await sees(page, "No proposed decision waits.");
  await page.keyboard.press("]");
  await sees(page, "2 attempts");
  expect(page.url()).toContain("tab=work");
  await press(page, "Start work");
  await sees(page, "No work waits to start.");
  await run();
  await openTab(page, "Reviews and merges 1");
  await sees(page, "replaceAll");
  expect(await page.locator(".facts > div", { hasText: "Approved" }).innerText()).toMatch(/Not yet/);
  await expectUsable(page);
  await press(page, "Approve patch");
  await press(page, "Merge");
  await sees(page, "No patch waits.");
  expect(await call("task list", {})).toMatchObject([{ landed: expect.any(String) }]);
});

test("what is approved is the reply that was shown, and typed text survives a change and a refusal", async (context) => {
  const loop = await reportedProblem({ reports: [{ ...REPORT, title: HOSTILE, source_url: "javascript:void(0)" }] });
  const { ids, db } = await draftQuestions(loop, "First", "Second", "Doubtful");
  await updateOutboxItem(db, ids[2], ["waiting"], { status: "held", tries: 1, error: "The command timed out." });
  const stored = (place: number) => loop.call("outbox show", { outbox_id: ids[place] });
  const served = await serveProject(loop.dir);
  const page = await openDashboard(context, served, { path: "/approvals?tab=replies" });
  const text = page.getByLabel("Exact text");
  await text.fill("Mine");
  await sees(page, HOSTILE);
  expect(await page.locator("main img, main a[href^=javascript]").count()).toBe(0);

  await loop.call("outbox edit", { outbox_id: ids[0], body: "Theirs" });
  await sees(page, "Someone has changed the text");
  await press(page, "Approve and send");
  await sees(page, "has changed since you read it");
  await expectUsable(page);
  expect(await stored(0)).toMatchObject({ body: "Theirs", status: "waiting" });
  await page.reload();
  expect(await text.inputValue()).toBe("Mine");
  await press(page, "Keep mine");
  await page.getByRole("button", { name: "Approve and send" }).dblclick({ delay: 200 });
  await page.locator("textarea", { hasText: "Second" }).waitFor();
  expect([await stored(0), await stored(1)]).toMatchObject([
    { body: "Mine", status: "approved" },
    { status: "waiting" },
  ]);

  await text.fill("Half typed");
  await loop.call("outbox cancel", { outbox_ids: [ids[1]] });
  await sees(page, "This no longer waits here");
  expect(await text.inputValue()).toBe("Half typed");

  const reader = await openDashboard(context, served, {
    path: "/approvals?tab=held",
    token: await served.token("worker"),
  });
  await sees(reader, "Your role may read this");
  expect(await reader.getByRole("button", { name: "Send again" }).isDisabled()).toBe(true);
  await openTab(page, "Held sends 1");
  await sees(page, "The command timed out.");
  await press(page, "It arrived");
  await sees(page, "No send is held");
  expect(await stored(2)).toMatchObject({ status: "sent" });
});

test("a reply that Hearsay cannot post is copied and marked as sent", async (context) => {
  const loop = await reportedProblem({ sender: null });
  await draftQuestions(loop, "First", "Second");
  const page = await openDashboard(context, await serveProject(loop.dir), { path: "/approvals" });
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await sees(page, "Hearsay cannot post there");
  await page.keyboard.press("j");
  await press(page, "Copy");
  await sees(page, "Copied.");
  expect(await page.evaluate("navigator.clipboard.readText()")).toBe("Second");
  await press(page, "Mark as sent");
  await page.locator("textarea", { hasText: "First" }).waitFor();
  await press(page, "Discard");
  await press(page, "Never send it");
  await sees(page, "No reply waits.");
  expect(await loop.call("outbox list", {})).toMatchObject([{ status: "cancelled" }, { status: "sent" }]);
});

test("cases and baselines pass the gate, and a lesson's diff is applied", async (context) => {
  const screenshot = caseFile("screen", {
    scenario: "The page is drawn",
    services: [{ run: "node page.cjs", ready: { port: "$HEARSAY_PORT" } }],
    trigger: { browser: "http://127.0.0.1:$HEARSAY_PORT/" },
    expects: [{ target: "card", probe: { page: "p" }, assert: { screenshot: "card.png" } }],
  });
  const project = withLessons(
    { rounding: {} },
    { sandbox: "none" },
    {
      ...STALE_GOLDEN,
      ...screenshot,
      "hearsay/baselines/card.png": PNG.sync.write(new PNG({ width: 40, height: 20 })),
      "page.cjs": `require("node:http").createServer((_, response) => response.end("<html><p>Hi"))
      .listen(process.env.HEARSAY_PORT, "127.0.0.1");`,
    },
  );
  const { store } = await project.project();
  await proposeCandidates(store.db, [candidate("export", HOSTILE), candidate("print", "Printing")], store.now());
  await project.promote("rounding");
  await project.call("verify", { all: true });
  const page = await openDashboard(context, await serveProject(project.dir), { path: "/approvals?tab=cases" });
  await page.getByRole("link", { name: "Printing" }).click();
  await press(page, "Reject");
  await page.getByLabel("Reason").fill("Shown already");
  await page.keyboard.press("Control+Enter");
  await page.getByRole("heading", { name: HOSTILE }).waitFor();
  await answerGate(page);
  await sees(page, "No case waits to be admitted.");
  expect(project.read("hearsay/cases/export.yaml")).toContain(ANSWERS.decidable);

  await openTab(page, "Baselines 2");
  expect(await page.locator("del").innerText()).toContain("sum 1");
  expect(await page.locator("ins").innerText()).toContain("total <b>2</b>");
  await expectUsable(page);
  await answerGate(page);
  await page.getByAltText("The new screenshot").waitFor();
  expect(project.read("hearsay/baselines/report.txt")).toContain("total");
  await page.evaluate("Promise.all([...document.images].map((image) => image.decode()))");
  expect(await page.getByAltText("The approved screenshot").count()).toBe(1);
  await expectUsable(page);

  await openTab(page, "Lessons 1");
  await sees(page, "Affected cases");
  await expectUsable(page);
  await press(page, "Apply");
  await sees(page, "No change to a lesson waits.");
  expect(project.read("hearsay/standards.md")).toContain("Mind rounding");
});

test("the Lessons page shows each rule's standing and evidence, and names a broken file", async (context) => {
  const { dir } = withLessons(
    {
      rounding: {
        rule: HOSTILE,
        owner: "maintainer",
        evidence: [{ issue: "javascript:void(0)", fix: "a".repeat(40) }],
      },
      quoting: { seen_on: ["2026-10-01"] },
    },
    {},
    { "hearsay/lessons/torn.yaml": "rule: [" },
  );
  const page = await openDashboard(context, await serveProject(dir), { path: "/lessons" });
  await sees(page, "hearsay/lessons/torn.yaml could not be read");
  expect(await page.getByRole("button", { name: "Mind quoting" }).innerText()).not.toContain("Came back");
  const row = page.getByRole("button", { name: HOSTILE });
  expect(await row.innerText()).toMatch(/src\/\*\* · maintainer · seen on 3 dates.*Came back.*Unproven/s);
  await row.press("Enter");
  await sees(page, "Fixed in aaaaaaaa");
  expect(page.url()).toContain("lesson=rounding");
  expect(await page.locator("main img, main a[href^=javascript]").count()).toBe(0);
  await expectUsable(page);
});

test("a list that is longer than a page of the API is shown whole", async (context) => {
  const { dir } = withLessons(Object.fromEntries(Array.from({ length: 101 }, (_, n) => [`rule-${n}`, {}])));
  const page = await openDashboard(context, await serveProject(dir), { path: "/lessons" });
  await sees(page, "0 of 101 proven");
  expect(await page.locator(".lessons > li").count()).toBe(101);
});
