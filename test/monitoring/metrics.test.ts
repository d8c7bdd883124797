import { expect, test } from "vitest";
import { approvedTask } from "../support/loop.ts";
import { testProject } from "../support/project.ts";

function samples(text: string) {
  const lines = text.split("\n").filter((line) => /^\w/.test(line));
  return Object.fromEntries(lines.map((line) => [line.replace(/ \S+$/, ""), Number(line.split(" ").at(-1))]));
}

test("a queue's age grows until it is dealt with, and an unread source is not covered", async () => {
  const project = testProject({
    sources: [{ kind: "github", repo: "owner/name", api_url: "http://127.0.0.1:9" }],
    budget: { daily_usd: 7 },
  });
  await project.call("intake", { body: "The export crashes on an empty note" });
  project.clock.jump(90_000);
  const { text } = await project.call("metrics", {});
  expect(samples(text)).toMatchObject({
    'hearsay_queue_items{queue="screening"}': 1,
    'hearsay_queue_age_seconds{queue="screening"}': 90,
    'hearsay_queue_age_seconds{queue="review"}': 0,
    'hearsay_spend_cap_usd{spender="agents"}': 7,
    hearsay_signals: 1,
  });
  expect(text).toMatch(/^hearsay_source_coverage_complete\{source=".*owner\/name"\} 0$/m);
  expect(text).not.toContain("hearsay_source_read_age_seconds");
});

test("verdicts and spend are counted", async () => {
  const loop = await approvedTask();
  const { store } = await loop.session().project();
  const { proof } = await store.db.selectFrom("attempts").select("proof").executeTakeFirstOrThrow();
  const reasons = [{ code: "output", message: "a NUL \0 and the text \\u0000" }];
  await store.db
    .updateTable("attempts")
    .set({ proof: proof && { ...proof, reasons } })
    .execute();
  const counted = samples((await loop.call("metrics", {})).text);
  expect(counted).toMatchObject({
    'hearsay_verdicts{gate="proof",verdict="pass"}': 1,
    'hearsay_verdicts{gate="proof",verdict="fail"}': 0,
    'hearsay_queue_items{queue="release"}': 1,
    'hearsay_spend_today_usd{spender="agents"}': (await loop.call("overview", {})).spend.agents.usd,
  });
});
