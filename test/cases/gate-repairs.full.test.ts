import { expect, test } from "vitest";
import { parse } from "yaml";
import { realProver } from "../../src/verify/proof/prover.ts";
import { approvedTask, BUGGY, FIX, offers, REPORT } from "../support/loop.ts";
import { git, write } from "../support/repository.ts";

test("a verified fix drafts one candidate, which catches the bug when it comes back", async () => {
  const { dir, call, run, merge, task_id, states, session } = await approvedTask({
    prover: realProver,
    config: { autonomy: { work: "auto", reply: "ask" } },
  });
  await merge();
  await run();
  expect(await call("case list", {})).toEqual([]);
  git(dir, "tag", "v1.0.1");
  expect(await run()).toMatchObject({ candidates: 1, next: expect.stringContaining("outbox") });
  await call("outbox approve", { all: true });
  await run();
  const history = await states();
  expect(history.at(-1)).toBe("closed");

  // As for a task that was closed before the step could run.
  await (await session().project()).store.db.deleteFrom("candidates").execute();
  expect((await run()).steps).toMatchObject([{ step: "draft_case", result: "done" }]);
  expect([(await run()).steps, await states()]).toEqual([[], history]);

  const [{ id }] = await call("case list", {});
  const shown = await call("case show", { id });
  expect(parse(shown.yaml)).toMatchObject({
    scenario: "No link has a space",
    origin: task_id,
    covers: Object.keys(FIX),
    trigger: { run: "node --test test/spaces.test.js" },
  });
  for (const text of [REPORT.title, "three words", REPORT.author]) expect(JSON.stringify(shown)).not.toContain(text);

  await call("case admit", { id, real: "Reported", new: "No other", decidable: "The test", priority: "P1" });
  expect(await call("verify", { all: true })).toMatchObject({ verdict: "pass" });
  write(dir, { "src/slug.js": BUGGY });
  expect(await call("verify", { all: true })).toMatchObject({ verdict: "fail" });
});

test.each(["hearsay/cases/own.yaml", "hearsay/baselines/page.txt", "hearsay/drafts/own.yaml"])(
  "a worker's patch to %s is refused",
  async (path) => {
    const code = `fs.mkdirSync(require("node:path").dirname("${path}"), { recursive: true }); fs.writeFileSync("${path}", "id: own")`;
    const { task } = await approvedTask({
      prover: realProver,
      worker: [{ ...offers(FIX), code }],
      triage: { attempts: 1 },
    });
    const failure = expect.stringMatching(new RegExp(`policy_changed.*${path}`, "s"));
    expect(await task()).toMatchObject({ status: "triaged", approval: null, attempts: [{ failure }] });
  },
);
