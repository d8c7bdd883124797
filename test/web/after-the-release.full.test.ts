import { expect, test } from "vitest";
import { openDashboard } from "../support/browser.ts";
import { REPORT, verifiedTask } from "../support/loop.ts";
import { git } from "../support/repository.ts";
import { serveProject } from "../support/server.ts";
import { expectSound, HOSTILE } from "./problems.ts";

test("an answer to our reply waits on its closed problem until it is marked as read", async (context) => {
  const loop = await verifiedTask({ config: { autonomy: { work: "auto", reply: "auto" } } });
  const { cluster_id } = loop;
  loop.clock.jump(60_000);
  const answer = { source_id: "2", thread: "1", title: "", body: `I updated and get 1000 kV ${HOSTILE}` };
  await loop.importRows([{ ...REPORT, ...answer, created_at: loop.clock().toISOString() }]);
  await loop.run();

  const page = await openDashboard(context, await serveProject(loop.dir), { path: `/problems/${cluster_id}` });
  const heading = page.getByRole("heading", { name: "Unread answers" });
  await heading.waitFor();
  await page.getByText(answer.body).first().waitFor();
  await expectSound(page);
  await page.getByRole("button", { name: "Mark as read" }).click();
  await heading.waitFor({ state: "detached" });
  expect(await loop.call("cluster show", { cluster_id })).toMatchObject({ unread_answers: [] });
});

test("a draft says that it is no longer true once its tag is deleted", async (context) => {
  const { dir } = await verifiedTask();
  git(dir, "tag", "--delete", "v1.0.1");
  const page = await openDashboard(context, await serveProject(dir), { path: "/approvals?tab=replies" });
  await page.getByText("No longer true").waitFor();
  expect(await page.getByText("v1.0.1 was deleted").count()).toBe(1);
});
