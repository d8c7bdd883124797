import fc from "fast-check";
import { expect, test } from "vitest";
import { parseNamedByPull } from "../../src/adapters/forges/closing-words.ts";
import { mayRun } from "../../src/core/records/contribution.ts";
import { commentFor } from "../../src/stages/contributions/words.ts";
import {
  addContribution,
  listContributions,
  saveForgePull,
  updateContribution,
} from "../../src/store/contributions.ts";
import { testProject } from "../support/project.ts";

const SCOPE = { source: "gitea", source_scope: "acme/slugs" };
const Head = fc.constantFrom("a", "b", "c");
/** The forge's answers and the go-aheads may come in any order, as they do from two processes. */
const Event = fc.oneof(fc.record({ head: Head, second: fc.nat(5) }), fc.record({ approves: Head }));

test("a go-ahead holds only for the head that it names, and only until another is seen", async () => {
  const { db } = (await testProject().session().project()).store;
  let number = 0;
  const holds = fc.asyncProperty(fc.array(Event, { minLength: 1, maxLength: 8 }), async (events) => {
    const key = { ...SCOPE, number: ++number };
    await addContribution(db, key);
    const expected = { head: "", second: 0, mayRun: false };
    for (const event of events) {
      if ("approves" in event) {
        await updateContribution(db, { ...key, head: event.approves }, { approved_by: "gitea:ada" });
        expected.mayRun ||= event.approves === expected.head;
        continue;
      }
      const { head, second } = event;
      const updated_at = new Date(second * 1000).toISOString();
      await saveForgePull(db, SCOPE, { number, head, updated_at, state: "open", branch: "main", closes: [] });
      if (second >= expected.second)
        Object.assign(expected, { head, second, mayRun: expected.mayRun && head === expected.head });
    }
    const [stored] = await listContributions(db, SCOPE, { since: "", number });
    expect([stored?.head ?? "", !!stored && mayRun(stored)]).toEqual([expected.head, expected.mayRun]);
  });
  await fc.assert(holds, { numRuns: 60 });
});

test.each([
  ["Trim titles (#12)", "", ["12"]],
  ["Trim titles", "Refs #12, and part of issue #13. Fixes issue #14", ["12", "13", "14"]],
  ["Trim titles", "A fix for https://a.test/acme/slugs/issues/12", ["12"]],
  ["Trim `#12` and &#13;", "See #12, unlike #13. `Refs #14` <!-- for #15 -->", []],
])("%j with %j works on %j, and closes none", (title, body, issues) => {
  const refers = issues.map((issue) => ({ scope: SCOPE.source_scope, issue }));
  expect(parseNamedByPull(title, body, SCOPE.source_scope)).toEqual({ closes: [], refers });
});

test("nothing that a pull request's code prints becomes a mention, a link, a command or a marker", () => {
  const TRIGGERS = ["@ada", "fixes #1", "\n/hearsay link", "<!-- hearsay:proof -->", "https://a.test", "<img>"];
  const Text = fc.array(fc.constantFrom(...TRIGGERS, "\n", "```", "`", " ", "\r")).map((parts) => parts.join(""));
  const isDefused = fc.property(Text, fc.constantFrom("pass", "fail", "blocked", "linked"), (text, stage) => {
    const proof = {
      ...{ base: "b", verdict: "fail", reasons: [{ code: text, message: text }], suspicions: [{ code: text }] },
      tests: [{ role: "regression", id: text }],
      checks: [{ result: "pass", environment: { os: "linux", arch: "x64", node: "v22", sandbox: "bubblewrap" } }],
    };
    const comment = commentFor({ stage, head: "a", proof, takesCommands: false });
    expect(TRIGGERS.filter((trigger) => comment.includes(trigger))).toEqual([]);
  });
  fc.assert(isDefused);
});
