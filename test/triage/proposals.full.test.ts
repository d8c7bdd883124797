import { expect, test } from "vitest";
import { eraseSignals } from "../../src/store/signals/erase.ts";
import { REPORT, reportedProblem } from "../support/loop.ts";
import { storedBytes } from "../support/postgres.ts";
import { git } from "../support/repository.ts";
import { OTHER, PUBLIC, triaged } from "./support.ts";

const ASK = { autonomy: { accept: "ask" } };
const DAY = 86_400_000;

async function waitingProposal(options = {}) {
  const loop = await triaged({ ...ASK, ...options });
  const status = await loop.run();
  return { ...loop, status, proposal_id: String((await loop.proposals())[0]?.proposal_id) };
}

test("with ask, the whole record waits until a person approves it", async () => {
  const files = {
    "hearsay/charter.md": "We make slugs.",
    "hearsay/subsystems/slug.md": "ASCII only.",
    "hearsay/lessons/a.yaml": "rule: Test three words",
    "hearsay/decisions/old.md": "## Status\n\nSuperseded\n\nUse underscores.",
  };
  const { status, proposal_id, call, show, asked } = await waitingProposal({ files });
  expect(asked[0]?.instructions).toMatch(/We make slugs.*ASCII only.*Test three words/s);
  expect(asked[0]?.instructions).not.toMatch(/underscores|page fails/);
  expect(status.next).toBe(`hearsay proposal show ${proposal_id}`);
  expect(await show()).toMatchObject({ status: "clustered", decisions: [] });

  expect(await call("proposal approve", { proposal_id })).toMatchObject({
    status: "accepted",
    lessons: [{ lesson_id: "a", proven: false }],
    decided_by: "maintainer@example.com",
    assessment: { impact: "Every long title", drafted: { proposal_id }, bug: { reproduction: "not_attempted" } },
    contract: { goal: "Replace every space in a slug", budget: { attempts: 2 } },
  });
  await expect(call("proposal approve", { proposal_id })).rejects.toMatchObject({ code: "proposal_not_waiting" });
});

test("a dismissed problem is asked about again only once it changes", async () => {
  const { proposal_id, call, run, asked, importRows } = await waitingProposal();
  await call("proposal dismiss", { proposal_id, reason: "Misread" });
  await run();
  expect(asked).toHaveLength(1);
  await importRows([{ ...PUBLIC, body: `${PUBLIC.body} Version 2.` }]);
  await run();
  expect(await call("proposal list", {})).toHaveLength(1);
});

test("a proposal cannot be approved after its report is edited, or a person has decided", async () => {
  const edited = await waitingProposal();
  await edited.importRows([{ ...PUBLIC, body: "Bug: it is something else that fails." }]);
  const decided = await waitingProposal();
  await decided.call("triage", { cluster_id: decided.cluster_id, decision: "reject", reason: "No" });
  for (const { call, proposal_id } of [edited, decided]) {
    await expect(call("proposal approve", { proposal_id })).rejects.toThrow(/superseded/);
    expect(await call("proposal list", {})).toEqual([]);
  }
});

test("a person's decision made while the model thinks stands", async () => {
  const loop = await triaged({
    says: async (): Promise<object> => {
      await loop.call("triage", { cluster_id: loop.cluster_id, decision: "reject", reason: "No" });
      return {};
    },
  });
  await loop.run();
  expect(await loop.states()).toEqual(["triaged", "rejected"]);
});

test.each([
  ["autonomy.accept is off", { autonomy: { accept: "off" } }],
  ["the problem is history", { reports: [{ ...PUBLIC, source_state: "closed" }] }],
  ["no report is cleared", { reports: [REPORT] }],
  [
    "only a reply to a security report is public",
    {
      reports: [
        { ...PUBLIC, source_id: "1", body: "I can see other users' invoices by changing the id." },
        { ...OTHER, thread: "1", title: "", body: "Same here, it fails for me too: open /invoice/12." },
      ],
    },
  ],
  ["its kind is not delegated", { scope: { kinds: ["feature"] } }],
])("nothing is spent when %s", async (_, options) => {
  const { run, asked } = await triaged(options);
  await run();
  expect(asked).toEqual([]);
});

test("triage.daily leaves the rest for the next day", async () => {
  const { run, importRows, asked, clock } = await triaged({ scope: { daily: 1 } });
  await importRows([OTHER]);
  expect((await run()).waiting).toContainEqual(
    expect.objectContaining({ why: expect.stringContaining("left for tomorrow") }),
  );
  expect(asked).toHaveLength(1);
  clock.jump(DAY);
  await run();
  expect(asked).toHaveLength(2);
});

test("a record's own claim of a reproduction is not the model's to repeat", async () => {
  const { run, show } = await triaged({ reports: [{ ...PUBLIC, signal_id: "s-1", reproduction: "reproduced" }] });
  await run();
  expect((await show()).decisions).toMatchObject([
    { decided_by: "agent:triager", assessment: { bug: { reproduction: "not_attempted" } } },
  ]);
});

test("a recorded run counts as reproduced", async () => {
  const { run, accept, call } = await triaged({
    autonomy: { work: "auto" },
    says: ({ recorded_runs }) => ({
      reproduced: recorded_runs.map(({ run }) => ({ run, behaviour: "A space stays" })),
    }),
  });
  const task_id = String((await accept()).task_id);
  await run();
  await call("task cancel", { task_id, reason: "Start again" });
  await run();
  const [{ proposal_id }] = await call("proposal list", {});
  expect((await call("proposal approve", { proposal_id })).assessment.bug?.reproduction).toBe("reproduced");
});

test.each(["ask", "auto"])("erasing a signal erases what the model made of it (%s)", async (accept) => {
  const words = "purple giraffe";
  const { run, session, dir } = await triaged({
    reports: [{ ...PUBLIC, body: `${words}: ${PUBLIC.body}` }],
    autonomy: { accept },
    says: () => ({ decision: "investigate", reason: words, steps: words, question: `Which ${words}?` }),
  });
  await run();
  const { store } = await session().project();
  await store.transaction((tx) => eraseSignals(tx, { source: "forum", source_scope: "help" }, ["1"]));
  await run();
  await store.dropOldCopies();
  expect(storedBytes(dir).includes(words)).toBe(false);
});

test("more reporters bring a problem back", async () => {
  const { call, cluster_id, run, states, importRows } = await reportedProblem();
  await call("triage", { cluster_id, decision: "reject", reason: "Rare", review_at_people: 2 });
  await run();
  expect((await states()).at(-1)).toBe("rejected");
  await importRows([{ ...REPORT, source_id: "2", thread: "1", author: "user-b" }]);
  await run();
  expect((await states()).at(-1)).toBe("triaged");
});

test.each([
  ["next", ["nightly", "v1.8.1"], "v1.10.0"],
  ["2.0.0", ["v1.10.0", "v2.0.0-rc1"], "v2.1.0"],
])("the release %s brings a problem back", async (review_at_release, quiet, fires) => {
  const { call, cluster_id, run, states, dir } = await reportedProblem();
  const defer = (release: string) =>
    call("triage", { cluster_id, decision: "defer", reason: "Later", review_at_release: release });
  git(dir, "tag", "v1.9.0");
  await expect(defer("v1.9.0")).rejects.toMatchObject({ code: "already_released" });
  await defer(review_at_release);
  for (const tag of quiet) git(dir, "tag", tag);
  await run();
  expect((await states()).at(-1)).toBe("deferred");
  git(dir, "tag", fires);
  await run();
  expect((await states()).at(-1)).toBe("triaged");
});
