import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { openDashboard } from "../support/browser.ts";
import { expectSound, HOSTILE, report, reports, servedProblems } from "./problems.ts";

const ROWS = [
  ...reports("theme", 8, "Theme resets"),
  ...reports("sound", 5, "Sound is late"),
  ...reports("print", 3, "Margins are wrong"),
  ...reports("login", 2, HOSTILE),
  report("tabs", 0, "Add tabs", { kind: "feature_request" }),
];
const cursorOn = (page: Page, title: string) => page.locator("li[aria-current=true]", { hasText: title }).waitFor();

test("the keyboard alone triages, and a live update never moves the cursor", async (context) => {
  const { served, show, call, importRows } = await servedProblems(ROWS);
  const page = await openDashboard(context, served, { path: "/inbox" });
  const { keyboard } = page;
  async function open(key: string) {
    await keyboard.press(key);
    await page.locator("dialog[open]").waitFor();
  }
  await page.getByRole("button", { name: "Accept" }).waitFor();
  await expectSound(page);

  await open("1");
  await keyboard.type("Common");
  await keyboard.press("Tab");
  await keyboard.type("The theme stays");
  await keyboard.press("Control+Enter");
  await cursorOn(page, "Sound is late");
  expect(await show("c-theme")).toMatchObject({ status: "accepted", decisions: [{ reason: "Common" }] });

  await importRows(reports("save", 9, "Saving fails"));
  await page.getByRole("link", { name: "Saving fails" }).waitFor();
  await call("triage", { cluster_id: "c-sound", decision: "defer", reason: "Rare" });
  await page.getByText("No longer in this list").waitFor();
  await cursorOn(page, "Sound is late");

  await keyboard.press("j");
  await open("h");
  await keyboard.type("Later");
  await keyboard.press("Control+Enter");
  await cursorOn(page, HOSTILE);
  expect((await show("c-print")).status).toBe("deferred");

  await open("2");
  await keyboard.type("saving");
  await page.getByRole("radio", { name: /Saving fails/ }).press("Space");
  await keyboard.press("Control+Enter");
  await cursorOn(page, "Add tabs");
  expect((await show("c-login")).cluster_id).toBe("c-save");

  await page.locator("a[href$=c-login]").waitFor({ state: "detached" });
  await keyboard.press("k");
  await page.locator("li[aria-current=true] a[href$=c-save]").waitFor();
  await keyboard.press("Enter");
  await page.waitForURL("**/problems/c-save");
});

test("a bulk decision gives each problem its result", async (context) => {
  const { served, show, call } = await servedProblems(ROWS);
  const page = await openDashboard(context, served, { path: "/inbox" });
  await page.getByRole("button", { name: "Reject" }).waitFor();
  for (const key of "xjx3") await page.keyboard.press(key);
  await page.getByLabel("Note").fill("Out of scope");
  await call("triage", { cluster_id: "c-sound", decision: "defer", reason: "Rare" });
  await page.getByRole("button", { name: "Reject 2 problems" }).click();
  await page.getByText("1 refused").waitFor();
  expect(await page.getByRole("list", { name: "Results" }).getByRole("listitem").allTextContents()).toEqual([
    expect.stringMatching(/Sound is late.*Refused.*maintainer@example.com decided to defer/),
    "Theme resetsRejected",
  ]);
  expect((await show("c-sound")).status).toBe("deferred");
  await page.getByRole("button", { name: "Done" }).click();
  await cursorOn(page, "Margins are wrong");
});

test("search, chips, sort, scope and page live in the URL; a reader gets no verbs", async (context) => {
  const filler = Array.from({ length: 30 }, (_, number) => report(`n${number}`, 0, `Fault ${number}`));
  const { served, call } = await servedProblems([...ROWS, ...filler]);
  await call("triage", { cluster_id: "c-tabs", decision: "reject", reason: "No" });
  const page = await openDashboard(context, served, { path: "/inbox", token: await served.token("worker") });
  await page.getByText("Deciding takes the role").waitFor();
  await page.getByRole("button", { name: "Next page" }).click();
  await page.getByText("31–34").waitFor();
  expect(page.url()).toMatch(/page=2$/);

  await page.keyboard.press("/");
  await page.keyboard.type("knid:bug\n");
  expect(await page.getByRole("alert").textContent()).toMatch(/knid:bug.*Did you mean kind/);
  await page.getByRole("searchbox").fill("tabs");
  await page.getByRole("button", { name: "Requests" }).click();
  await page.getByRole("button", { name: "Search all problems" }).click();
  await page.getByLabel("Sort").selectOption("people");
  expect(new URL(page.url()).search).toBe("?q=tabs+kind%3Afeature&sort=people&all=1");
  await page.reload();
  await cursorOn(page, "Rejected");
  expect(await page.getByRole("searchbox").inputValue()).toBe("tabs kind:feature");
});
