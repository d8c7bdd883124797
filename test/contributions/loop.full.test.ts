import { expect, test } from "vitest";
import { FIX, TEST_ONLY } from "../support/loop.ts";
import { contributionScene } from "./scene.ts";

test("on a real Gitea, a stranger's fix goes from a go-ahead to its reporter's reply", async (context) => {
  const scene = await contributionScene(context, "gitea", { autonomy: { tracker: "auto" } });
  const { run, proofs } = scene;
  const pull = await scene.openPull({ files: TEST_ONLY });
  await run();
  expect(await pull.comment()).toContain(`/hearsay prove ${pull.head}`);
  expect(await pull.statuses()).toEqual(["pending"]);
  expect(proofs).toEqual([]);

  await pull.approve();
  await run();
  expect(proofs).toMatchObject([{ head: pull.head, sandbox: expect.not.stringMatching("none"), cacheDir: undefined }]);
  expect(await pull.comment()).toContain("A link still has a space.");
  expect((await pull.statuses()).at(-1)).toBe("failure");

  // Neither the approval nor a comment from before the push is a go-ahead for the new head.
  await scene.comment("writer", pull.number, "/hearsay prove");
  await pull.push(FIX);
  await run();
  expect(proofs).toHaveLength(1);
  expect((await scene.ownComments(pull.number)).join()).toContain("may have been pushed to since you read it");
  expect(await pull.comment()).toContain("Waiting for a maintainer");

  await scene.comment("writer", pull.number, "/hearsay prove");
  await run();
  expect(await pull.comment()).toContain("### Proven");
  expect((await pull.statuses()).at(-1)).toBe("success");
  expect((await scene.problem()).pull_requests).toMatchObject([{ proof: { head: pull.head, verdict: "pass" } }]);

  await pull.merge();
  await run();
  expect((await scene.ownComments(scene.issue)).join()).toMatch(/merged and awaiting a release/);
  await scene.release("v1.0.1");
  await run();
  const { history } = await scene.problem();
  expect(history.map(({ to }) => to)).toEqual(expect.arrayContaining(["release_ready", "verified", "notified"]));
  expect(history.find(({ to }) => to === "release_ready").actor).toBe("gitea:writer");
  expect((await scene.ownComments(scene.issue)).join()).toContain("1.0.1");
  expect(await pull.comment()).toContain("follows it into a release");
});
