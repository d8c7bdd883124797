import { join } from "node:path";
import { expect, test } from "vitest";
import { realProver } from "../../src/verify/proof/prover.ts";
import { expectAccessible, openDashboard } from "../support/browser.ts";
import { FIX, FIXED, offers, REPORT, reportedProblem } from "../support/loop.ts";
import { folder, git, write } from "../support/repository.ts";
import { serveProject } from "../support/server.ts";

const REPLY = "Long titles make whole links again, from v1.0.1. Thank you for telling us.";

test("one person takes a report to a sent reply in the browser, while the engine does the rest", async (context) => {
  const gate = folder();
  const code = `console.error("Reading src/slug.js");
    while (!fs.existsSync(${JSON.stringify(join(gate, "go"))})) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);`;
  const loop = await reportedProblem({
    prover: realProver,
    worker: [{ ...offers(FIX), code }],
    reviewer: null,
    config: { autonomy: { work: "ask" } },
  });
  const served = await serveProject(loop.dir, { engine: true });
  const page = await openDashboard(context, served, { path: served.link, token: null });
  page.setDefaultTimeout(60_000);
  const { keyboard } = page;
  const places = page.getByRole("navigation", { name: "Main" });
  const progress = page.getByRole("list", { name: "Progress" });
  const dialog = page.getByRole("dialog");
  const button = (name: string) => page.getByRole("button", { name, exact: true });

  await places.waitFor();
  expect(page.url()).not.toContain("sign-in");
  await keyboard.press("Shift+I");
  await page.getByRole("link", { name: REPORT.title }).waitFor();
  await keyboard.press("1");
  await dialog.waitFor();
  await keyboard.type("Breaks links");
  await keyboard.press("Tab");
  await keyboard.type("No link has a space");
  await keyboard.press("Control+Enter");
  await dialog.waitFor({ state: "detached" });

  await keyboard.press("Shift+T");
  await page
    .getByRole("main")
    .getByRole("link", { name: /^Accepted/ })
    .click();
  await page.getByRole("heading", { name: "No link has a space" }).waitFor();
  expect(loop.calls("worker")).toEqual([]);
  await button("Start").click();
  await page.getByRole("log", { name: "Live log" }).getByText("Reading src/slug.js").waitFor();
  await expectAccessible(page);
  write(gate, { go: "" });

  await page.getByRole("row", { name: /every space.*Failed Passed/ }).waitFor();
  for (const action of ["Approve", "Merge"]) {
    await button(action).click();
    await dialog.getByRole("button", { name: action }).click();
    await dialog.waitFor({ state: "detached" });
  }
  await progress.getByText("Merged as").waitFor();
  expect(git(loop.dir, "show", "HEAD:src/slug.js").trim()).toBe(FIXED.trim());
  await progress.getByText("Not released").waitFor();
  git(loop.dir, "tag", "v1.0.1");
  await progress.getByText("Verified in v1.0.1").waitFor();

  await places.getByRole("link", { name: /^Approvals/ }).click();
  await page.getByRole("link", { name: /^Replies/ }).click();
  await page.getByLabel("Exact text").fill(REPLY);
  expect(loop.calls("sender")).toEqual([]);
  await button("Approve and send").click();
  await page.getByText("No reply waits.").waitFor();
  await expect.poll(async () => (await loop.states()).at(-1), { timeout: 60_000, interval: 500 }).toBe("closed");

  await served.stop();
  await loop.run();
  expect(loop.calls("sender").map(({ body }) => body)).toEqual([expect.stringContaining(REPLY)]);
  expect(loop.calls("worker")).toHaveLength(1);
});
