import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { realProver } from "../../src/verify/proof/prover.ts";
import { expectAccessible, openDashboard } from "../support/browser.ts";
import { acceptedTask, approvedTask, FIX, FIXED, offers, TEST_ONLY } from "../support/loop.ts";
import { git, write } from "../support/repository.ts";
import { serveProject } from "../support/server.ts";

const MARKUP = '<img src="x" onerror="alert(1)">';

const card = (page: Page, name: string) =>
  page.locator("section", { has: page.getByRole("heading", { name, exact: true }) });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function confirm(page: Page, action: string, text?: string) {
  await button(page, action).click();
  const dialog = page.getByRole("dialog");
  if (text) await dialog.getByRole("textbox").fill(text);
  await dialog.getByRole("button", { name: action }).click();
  await dialog.waitFor({ state: "detached" });
}

test("a proven patch is read as evidence, and only the head that was read can be approved", async (context) => {
  const long = { "notes.txt": "a line\n".repeat(310), "README.md": `${MARKUP} \u202e${"wide".repeat(80)}\n` };
  const worker = [{ write: { ...FIX, ...long }, answer: { outcome: "done", hypothesis: MARKUP } }, offers(FIX)];
  const loop = await approvedTask({
    prover: realProver,
    worker,
    reviewer: null,
    config: { budget: { patch_lines: 1000 } },
  });
  const served = await serveProject(loop.dir);
  const page = await openDashboard(context, served, { path: "/tasks" });
  await page.getByRole("link", { name: /In review/ }).waitFor();
  await expectAccessible(page);
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");

  const row = page.getByRole("row", { name: /every space/ });
  await row.waitFor();
  expect((await row.getByRole("cell").allInnerTexts()).slice(1)).toEqual(["Failed", "Passed"]);
  expect(await page.getByRole("figure").innerText()).toContain(MARKUP);
  expect(await card(page, "Proof").innerText()).not.toContain(MARKUP);
  expect(await card(page, "Patch").innerText()).toContain(`${MARKUP} U+202E`);
  expect(await page.locator("main img").count()).toBe(0);
  expect(await page.getByText("a line").count()).toBe(0);
  await expectAccessible(page);
  await page.locator("summary", { hasText: "notes.txt" }).click();
  await expect.poll(() => page.getByText("a line").count()).toBe(310);

  const path = `/tasks/${loop.task_id}`;
  const phone = await openDashboard(context, served, {
    path,
    width: 390,
    dark: true,
    token: await served.token("notifier"),
  });
  await phone.getByText("Your role cannot act on this now.").waitFor();
  expect(await phone.evaluate("document.documentElement.scrollWidth")).toBe(390);
  await expectAccessible(phone);

  await button(page, "Approve").click();
  await page.getByLabel("Risks").fill("Tabs are untested");
  await loop.call("task review", { task_id: loop.task_id, verdict: "request_changes", finding: ["Drop the notes"] });
  await loop.run();
  await page.keyboard.press("Control+Enter");
  await page.getByRole("alert").getByText("The head of").waitFor();
  await page.keyboard.press("Escape");
  await page.getByText("Attempt 2 of").waitFor();
  await confirm(page, "Approve");
  expect((await loop.task()).reviews.at(-1)?.report).toMatchObject({
    verdict: "approve",
    risks: ["Tabs are untested"],
  });

  write(loop.dir, {
    "hearsay.yaml": JSON.stringify({
      ...loop.config,
      checks: { test: { runner: "node", command: "node --test test/" } },
    }),
  });
  git(loop.dir, "commit", "-qam", "Change the checks");
  await page.reload();
  await card(page, "Reviews").getByText("Approval void").waitFor();
  expect(await button(page, "Merge").count()).toBe(0);
  await confirm(page, "Cancel task", "Not wanted");
  await page.getByText("This task ended").waitFor();
});

test("a waived proof and an attested release never look like passes", async (context) => {
  const loop = await acceptedTask({ prover: realProver, worker: null, reviewer: null });
  const { task_id } = loop;
  const { workspace } = await loop.call("task claim", { task_id });
  write(String(workspace), { "src/slug.js": FIXED });
  await loop.call("task submit", { task_id });
  await expect(
    loop.call("task waive", { task_id, gate: "self_review", reason: "Alone", head: "0000000" }),
  ).rejects.toMatchObject({ code: "head_changed" });
  const page = await openDashboard(context, await serveProject(loop.dir), { path: `/tasks/${task_id}` });
  await button(page, "Prove again").click();
  await page.getByText("The proof was tried again.").waitFor();
  await confirm(page, "Waive", "Checked by hand");
  await loop.run();
  const stages = page.getByRole("list", { name: "Progress" });
  await stages.getByText("Waived, not passed").waitFor();
  expect(await page.locator("main .badge.good").count()).toBe(0);

  await confirm(page, "Approve");
  await expect(loop.call("task merge", { task_id, head: "0000000" })).rejects.toMatchObject({ code: "head_changed" });
  await confirm(page, "Merge");
  await button(page, "Roll back").waitFor();
  git(loop.dir, "tag", "v1.0.1");
  await confirm(page, "Name a release", "v1.0.1");
  await loop.run();
  await confirm(page, "Attest", "Tried it in the release");
  await stages.getByText("Attested, not verified").waitFor();
  expect(await stages.locator(".done strong").allInnerTexts()).toEqual(["Patch", "Review", "Merge"]);
  await expectAccessible(page);
});

test("a changed expectation shows its old and new lines side by side", async (context) => {
  const pins = (slug: string) => ({ "test/spaces.test.js": TEST_ONLY["test/spaces.test.js"].replace("a-b-c", slug) });
  const loop = await acceptedTask({ prover: realProver, files: pins("a-b c"), worker: [offers(FIX)], reviewer: null });
  await loop.run();
  const page = await openDashboard(context, await serveProject(loop.dir), { path: `/tasks/${loop.task_id}` });
  const [before, after] = ["Before", "After"].map((name) => page.getByRole("figure", { name }).first());
  expect(await before?.innerText()).toContain('"a-b c"');
  expect(await after?.innerText()).toContain('"a-b-c"');
  expect((await before?.boundingBox())?.y).toBe((await after?.boundingBox())?.y);
  await expectAccessible(page);
});
