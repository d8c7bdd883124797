import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { expectAccessible, openDashboard } from "../support/browser.ts";
import { cli, startCli } from "../support/cli.ts";
import { acceptedTask } from "../support/loop.ts";
import { databaseUrlFor } from "../support/postgres.ts";
import { testProject } from "../support/project.ts";
import { folder } from "../support/repository.ts";
import { serveProject } from "../support/server.ts";

test("the staged demo serves, has something waiting at every stage, and moves on", async (context) => {
  const dir = join(folder(), "demo");
  databaseUrlFor(dir, "");
  const demo = startCli(folder(), ["demo", "--serve", "--port", "0", "--dir", dir]);
  onTestFinished(() => void demo.child.kill());
  while (!demo.output.stdout.includes("#sign-in=") && demo.child.stdout.readable)
    await Promise.race([once(demo.child.stdout, "data"), demo.finished]);
  expect(demo.output.stdout, demo.output.stderr).toMatch(/http:\/\/127\.0\.0\.1:\d+\/#sign-in=/);
  demo.child.kill();
  await demo.finished;

  const page = await openDashboard(context, await serveProject(dir, { engine: true }));
  await page.getByText("median of 2 verified fixes").waitFor();
  expect((await page.locator(".needs").innerText()).replace(/\s+/g, " ")).toMatch(
    /1 held send.*1 patch.*1 approved fix.*1 task to start.*replies.*problems.*uncertain.*candidate.*1 changed baseline.*1 lesson/,
  );
  await page.getByRole("link", { name: "Approvals 12 waiting" }).waitFor();
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 390, height: 800 });
  await expectAccessible(page);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);

  const [accepted] = (await cli(dir, "task", "list", "--status", "accepted", "--json")).json();
  const [suspect] = (await cli(dir, "task", "list", "--status", "review_pending", "--json")).json();
  expect((await cli(dir, "task", "show", suspect.task_id, "--json")).json().proof.suspicions).not.toEqual([]);
  await cli(dir, "task", "start", accepted.task_id);
  await page.getByRole("link", { name: /2 patches to review/ }).waitFor({ timeout: 120_000 });
}, 400_000);

test("a new project gets first steps, and a source that was never read says so", async (context) => {
  const { dir } = testProject({ sources: [{ kind: "github", repo: "owner/name", api_url: "http://127.0.0.1:1" }] });
  const served = await serveProject(dir);
  const page = await openDashboard(context, served, { token: null });
  await page.getByRole("heading", { name: "Sign in" }).waitFor();
  await expectAccessible(page);
  await page.goto(served.link);
  await page.getByRole("heading", { name: "First steps" }).waitFor();
  expect(await page.locator(".source").innerText()).toMatch(/owner\/name\s+Never read/);
  await expectAccessible(page);
});

test("a parked step shows its error as text, and Retry makes it due", async (context) => {
  const { dir, session, task_id } = await acceptedTask();
  const error = "<img src=x onerror=alert(1)>";
  const failure = { step: "work", subject: task_id, failures: 5, error, hint: "Mend it.", retry_at: null };
  await (await session().project()).store.db.insertInto("step_failures").values(failure).execute();
  const page = await openDashboard(context, await serveProject(dir));
  await page.getByText(error).waitFor();
  await page.getByRole("button", { name: "Retry" }).press("Enter");
  await page.getByText("Work is parked").waitFor({ state: "detached" });
  expect((await cli(dir, "status", "--json")).json().parked).toEqual([]);
});

test("a pause shows with its reason as text, and Resume ends it", async (context) => {
  const { dir, call } = testProject();
  await call("pause", { activities: ["merging", "replies"], reason: "<b>Release freeze</b>" });
  const page = await openDashboard(context, await serveProject(dir));
  await page.getByText("<b>Release freeze</b>").waitFor();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Resume" }).press("Enter");
  await page.getByText("Merging and replies are paused").waitFor({ state: "detached" });
  expect((await call("status", {})).paused).toEqual([]);
});
