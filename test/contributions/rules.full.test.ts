import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { DAY_MS } from "../../src/core/time/period.ts";
import { findAgentWait } from "../../src/domain/agents/waits.ts";
import { checkRest } from "../support/github-description.ts";
import { FIX } from "../support/loop.ts";
import { commit, folder, git, write } from "../support/repository.ts";
import { contributionScene } from "./scene.ts";

const writes = (hub) => hub.exchanges.filter(({ request }) => request.method !== "GET" && !/graphql/.test(request.url));

test("only what writers pushed runs unasked, and a quiet run asks about no pull request", async (context) => {
  const scene = await contributionScene(context, "github");
  const { hub, run, proofs } = scene;
  const branch = await scene.openPull({ by: "writer", fork: null });
  const ownFork = await scene.openPull({ by: "writer" });
  const othersFork = await scene.openPull({ by: "writer", fork: "stranger" });
  const pushedTo = await scene.openPull({ by: "writer" });
  await pushedTo.push({ "a.txt": "a" }, "stranger");
  const [draft, unrelated] = [await scene.openPull({ draft: true }), await scene.openPull({ body: "Fixes #99" })];
  await othersFork.approve("stranger");
  await draft.approve();
  hub.loseAnswer = `POST /statuses/${pushedTo.head}`;
  const lock = { status: 403, body: { message: "Unable to create comment because issue is locked." } };
  hub.intercept = ({ method, url }) =>
    method === "POST" && url.pathname.endsWith(`/issues/${othersFork.number}/comments`) && lock;
  await run();
  await scene.call("retry", {});
  await run();
  expect(proofs.map(({ head }) => head)).toEqual([branch.head, ownFork.head]);
  for (const pull of [othersFork, pushedTo]) expect(await pull.statuses()).toEqual(["pending"]);
  for (const pull of [draft, unrelated]) expect([await pull.comment(), await pull.statuses()]).toEqual([undefined, []]);
  expect(checkRest(context, hub.exchanges)).toContain("repos/list-activities");

  hub.exchanges.length = 0;
  await scene.call("run", { once: true });
  expect(hub.exchanges.map(({ request }) => request.url.pathname)).toEqual([`/api/v3/repos/${scene.repo}/pulls`]);

  const prove = (head?: string) => scene.call("contribution prove", { pull: pushedTo.number, head });
  for (const head of [undefined, pushedTo.head.slice(0, 12), branch.head])
    await expect(prove(head)).rejects.toMatchObject({ code: "head_unclear" });
  await scene.call("contribution prove", { pull: pushedTo.number, as_of: new Date().toISOString() });
  await draft.edit({ draft: false });
  expect(await othersFork.comment()).toBeUndefined();
  hub.intercept = undefined;
  await othersFork.edit({});
  await run();
  expect([await othersFork.comment(), await othersFork.statuses()]).toEqual([expect.any(String), ["pending"]]);
  expect(
    proofs
      .slice(2)
      .map(({ head }) => head)
      .sort(),
  ).toEqual([pushedTo.head, draft.head].sort());
});

test("no agent starts beside a person, and an unproven merge is linked only when an owner says so", async (context) => {
  const scene = await contributionScene(context, "github", {
    autonomy: { tracker: "auto" },
    config: { sandbox: "none" },
  });
  const pull = await scene.openPull({ body: `Refs #${scene.issue}` });
  const { task_id } = await scene.accept();
  await pull.approve();
  const { waiting } = await scene.run();
  expect(waiting.map(({ why }) => why).join()).toMatch(/a person is fixing it in pull request #2.*sandbox: none/);
  expect(await pull.comment()).toContain("only in a sandbox");
  const begun = { ...(await scene.call("task show", { task_id })), status: "implementing", started_by: null };
  expect(await findAgentWait(await scene.session().project(), begun, "worker")).toBeUndefined();

  await pull.merge();
  await scene.run();
  expect([scene.proofs, scene.calls("worker")]).toEqual([[], []]);
  expect(await scene.ownComments(scene.issue)).toEqual([expect.stringMatching(/^This has been accepted/)]);
  expect(await pull.comment()).toContain("/hearsay link");

  // One that closes the issue is offered, even if it was noticed earlier. The other can still be linked.
  const closer = await scene.openPull({ files: { "a.txt": "a" } });
  await scene.run();
  await closer.merge();
  await scene.run();
  const { db, now } = (await scene.session().project()).store;
  const noticed_at = new Date(Date.parse(now()) + 1000).toISOString();
  await db.updateTable("closings").set({ noticed_at }).where("pull", "=", pull.number).execute();
  const offers = (await scene.call("status", {})).waiting.filter(({ operation }) => operation === "task link");
  expect(offers).toMatchObject([{ input: { pull: closer.number } }]);
  await scene.comment("admin", pull.number, "/hearsay link");
  await scene.run();
  expect(await scene.call("task show", { task_id })).toMatchObject({ status: "release_ready" });
  expect(await pull.comment()).toContain("follows it into a release");
});

test("an old pull request gets nothing until it changes, and holds the agent back only while it is active", async (context) => {
  const scene = await contributionScene(context, "github", { review: "hearsay", autonomy: { publish: "ask" } });
  const pull = await scene.openPull({ by: "writer", fork: null });
  await scene.run();
  const forge = { ...scene.site, review: "forge" };
  commit(scene.dir, { "hearsay.yaml": JSON.stringify({ ...scene.config, forge }) });
  await scene.push(scene.dir);
  const { task_id } = await scene.accept();
  await scene.run();
  await scene.run();
  expect([scene.proofs, writes(scene.hub), scene.calls("worker")]).toEqual([[], [], []]);

  await scene.nextSecond();
  await pull.push({ "a.txt": "a" });
  await scene.run();
  expect([scene.proofs.length, writes(scene.hub)]).toEqual([1, []]);

  await scene.call("contribution prove", { pull: pull.number });
  expect((await scene.run()).waiting).toContainEqual(expect.objectContaining({ need: "review", version: pull.head }));
  expect(await pull.comment()).toContain("### Proven");
  scene.clock.jump(15 * DAY_MS);
  expect((await scene.call("status", {})).due).toContainEqual(
    expect.objectContaining({ step: "work", subject: task_id }),
  );
});

test("a security problem's pull request is proven and linked with no word on the forge", async (context) => {
  const issue = {
    title: "Security vulnerability: XSS in links",
    body: "An attacker can inject a script through a title.",
  };
  const scene = await contributionScene(context, "github", { issue });
  const pull = await scene.openPull();
  await scene.run();
  await pull.approve();
  await pull.merge();
  await scene.run();
  expect(await scene.problem()).toMatchObject({ critical: "security", status: "release_ready" });
  expect(writes(scene.hub)).toEqual([]);
});

test("a writer's pull request that no run saw open is linked only to the issue that it closes", async (context) => {
  const scene = await contributionScene(context, "github");
  const other = await scene.openIssue({ title: "Export crashes", body: "Bug: the CSV export throws a TypeError." });
  const pull = await scene.openPull({ by: "writer", fork: null, body: `Fixes #${scene.issue}, refs #${other}` });
  await pull.merge();
  const { waiting } = await scene.run();
  expect(await scene.problem()).toMatchObject({ status: "release_ready" });
  const offers = waiting.filter(({ operation }) => operation === "task link");
  expect(offers).toMatchObject([{ why: expect.stringContaining(`may be the fix of ${scene.repo}#${other}`) }]);
});

test("a fork is proven elsewhere, with nothing in its reach, and only the proof that is due is recorded", async (context) => {
  const shared = folder();
  const scene = await contributionScene(context, "github", { config: { sandbox_paths: { write: [shared] } } });
  vi.stubEnv("DEPLOY_PHRASE", "made-up");
  const unpublished = git(scene.dir, "commit-tree", "HEAD^{tree}", "-m", "Unpublished");
  const looksAround = `require("node:test")("@owner fixes #1", () => {
    try { require("node:fs").writeFileSync(${JSON.stringify(join(shared, "left"))}, ""); } catch {}
    const { status } = require("node:child_process").spawnSync("git", ["cat-file", "-e", "${unpublished}"]);
    throw new Error(["saw", process.env.DEPLOY_PHRASE, process.env.FORGE_ACCESS, status === 0].join());
  });`;
  const pull = await scene.openPull({ files: { ...FIX, "test/around.test.js": looksAround } });
  await pull.approve();
  await scene.call("run", { once: true, leave_forks: true });
  const [{ pull: number, ...order }] = await scene.call("contribution due", {});
  expect(scene.proofs).toEqual([]);

  const proof = await scene.call("contribution test", order);
  const record = (sent: unknown) => {
    const dir = folder();
    write(dir, { "proof.json": JSON.stringify(sent) });
    return scene.call("contribution record", { pull: number, file: join(dir, "proof.json") });
  };
  await expect(record({ verdict: "pass" })).rejects.toMatchObject({ code: "invalid_input" });
  const unconfined = proof.checks.map((check) => ({
    ...check,
    environment: { ...check.environment, sandbox: "none" },
  }));
  for (const wrong of [{ verdict: "pass" }, { head: order.base }, { base: order.head }, { checks: unconfined }])
    await expect(record({ ...proof, ...wrong })).rejects.toMatchObject({ code: "proof_refused" });
  await record(proof);
  await scene.run();
  const comment = await pull.comment();
  expect(comment).toContain("saw,,,false");
  expect(comment).not.toMatch(/@owner|#1/);
  expect(existsSync(join(shared, "left"))).toBe(false);
  expect(await scene.call("contribution due", {})).toEqual([]);
});
