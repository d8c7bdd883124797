import { expect, test } from "vitest";
import { trimJudgement } from "../../src/store/trim.ts";
import { realProver } from "../../src/verify/proof/prover.ts";
import { APPROVES, FIX, offers, verifiedTask } from "../support/loop.ts";
import { commit, git, write } from "../support/repository.ts";
import { DAY_MS, everyRow } from "./support.ts";

test("logs go once a task has long ended and nothing rests on it, and leave a note", async () => {
  const loop = await verifiedTask({
    prover: realProver,
    worker: [{ ...offers(FIX), code: 'console.log("thinking aloud")' }],
    reviewer: [APPROVES],
  });
  const configure = (retention: object) =>
    write(loop.dir, { "hearsay.yaml": JSON.stringify({ ...loop.config, retention }) });
  const dropped = async (days: number) => {
    loop.clock.jump(days * DAY_MS);
    return (await loop.run()).steps.filter(({ step }) => step === "retention").map(({ message }) => message);
  };
  configure({ logs: "30d" });
  expect(await dropped(100), "its reply still waits").toEqual([]);
  await loop.call("outbox approve", { all: true });
  await loop.run();
  expect(await dropped(29)).toEqual([]);
  configure({});
  expect(await dropped(100), "it is off").toEqual([]);

  configure({ logs: "30d" });
  const { db } = (await loop.session().project()).store;
  await loop.call("lesson review", {});
  const { finding_id } = await db
    .selectFrom("lesson_findings")
    .selectAll()
    .where("subject", "=", loop.task_id)
    .executeTakeFirstOrThrow();
  await db.insertInto("lesson_sightings").values({ lesson_id: "a", finding_id, seen_on: "2026-10-20" }).execute();
  expect(await dropped(0), "a lesson cites it").toEqual([]);
  await db.deleteFrom("lesson_sightings").execute();
  await db.deleteFrom("lesson_proposals").execute();
  write(loop.dir, { "hearsay/lessons/broken.yaml": "rule: [" });
  expect(await dropped(0), "a lesson may cite it").toEqual([]);
  commit(loop.dir, { "hearsay/lessons/broken.yaml": `rule: Mind ${loop.task_id}` });
  git(loop.dir, "checkout", "-qb", "stranger");
  commit(loop.dir, { "hearsay/lessons/broken.yaml": null });
  expect(await dropped(0), "the target's lesson cites it").toEqual([]);
  git(loop.dir, "checkout", "-q", "main");
  commit(loop.dir, { "hearsay/lessons/broken.yaml": null });

  const before = await everyRow(loop);
  expect(String(before.agent_runs)).toContain("thinking aloud");
  expect(await dropped(0)).toEqual(["dropped the logs of 1 old task"]);
  expect(await dropped(1)).toEqual([]);
  const after = await everyRow(loop);
  const note = "[Dropped on 2027-06-06, since retention.logs is 30d.]";
  for (const table of ["agent_runs", "attempts", "trial_merges", "verifications"]) {
    const expected = before[table]?.map((row) => row.replace(/"log":"(\\.|[^"\\])+"/g, `"log":"${note}"`));
    expect(after[table], table).toEqual(expected);
  }
  expect(after.patches).toEqual(before.patches);
  expect(JSON.stringify(await loop.task())).toContain(note);
});

test("dropping evidence keeps each verdict, what was expected, and that nothing was seen", () => {
  const seen = { verdict: "pass", expected: "a", observed: "a", attachments: [{ base64: "AAAA" }] };
  const unseen = { verdict: "unobserved", expected: "b", observed: null, attachments: [] };
  const judged = (expectations: object[]) => ({
    checks: [{ log: "ran" }],
    plan: { cases: [{ log: "ran", expectations }] },
  });
  expect(trimJudgement(judged([seen, unseen]) as never, "evidence", "gone")).toEqual(
    judged([{ ...seen, observed: "gone", attachments: [] }, unseen]),
  );
});
