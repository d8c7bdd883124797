import fc from "fast-check";
import { expect, test } from "vitest";
import { STATES } from "../../src/core/lifecycle.ts";
import { untouched } from "../../src/core/records/tracked-issue.ts";
import { loadStatusWording } from "../../src/domain/outward/status-wording.ts";
import { displayOf, writeComment } from "../../src/stages/tracker/display.ts";
import { parseConfig } from "../../src/system/settings.ts";
import { testProject } from "../support/project.ts";

const config = parseConfig("test", "{}");

/** A problem with issues in a public and two private repositories, in any state, whether or not it can be reached. */
function randomProblem(random: () => number) {
  const pick = <Item>(items: readonly Item[]) => items[Math.floor(random() * items.length)];
  const placed = (number: number) => {
    const source_scope = pick(["a/open", "a/open", "a/secret", "a/hidden"]);
    const visibility = source_scope === "a/open" ? "public" : "private";
    return {
      source: "github",
      source_scope,
      visibility,
      number,
      source_url: `https://example.test/${source_scope}/${number}`,
    };
  };
  const issues = [1, 2, 3, 4].map(placed).map((place) => ({
    ...place,
    ...{
      signal_id: `s-${place.number}`,
      source_id: String(place.number),
      thread: String(place.number),
      title: "It fails",
    },
    ...{
      author_role: pick(["reporter", "staff"]),
      source_state: "open",
      critical: random() < 0.03 ? "security" : null,
    },
    record: { ...untouched(place), closure: pick([null, null, "kept_open"]), closed_for: pick(["t-0", "t-1", "d-1"]) },
  }));
  const some = () => issues.filter(() => random() < 0.5).map(({ signal_id }) => ({ signal_id }));
  const actor = () => pick(["ada@example.test", "github:ada", "model:small", "agent:triager", "hearsay"]);
  return {
    cluster: { status: pick(STATES) },
    signals: issues,
    issues,
    moves: [],
    merges: [{ evidence: some().map(({ signal_id }) => signal_id), actor: actor(), undoes: null }],
    decision: {
      decision_id: "d-1",
      decided_by: actor(),
      assessment: { statements: some(), tell_reporter: "Out of scope" },
    },
    fix: pick([undefined, undefined, { task_id: "t-1", release: "v1", isVerified: random() < 0.5 }]),
    replies: some().map((reply) => ({ ...reply, status: pick(["sent", "waiting"]) })),
    pulls: [placed(9)],
  };
}

test("whatever the records are, nothing is closed on a guess and nothing private is named", () => {
  const states = new Set();
  function check(numbers: Iterator<number>) {
    const problem = randomProblem(() => numbers.next().value / 1000);
    const { issues, merges, decision, fix, replies } = problem;
    const displays = issues.map((issue) => displayOf(config, problem, issue));
    if (issues.some(({ critical }) => critical)) expect(displays.filter(Boolean)).toEqual([]);
    expect(displays.every((display) => display?.state === "duplicate")).toBe(false);
    for (const [at, issue] of issues.entries()) {
      const { state, sentences = [] } = displays[at] ?? {};
      const isTold = replies.some(({ signal_id, status }) => signal_id === issue.signal_id && status === "sent");
      const isAllowed = {
        completed: fix?.isVerified && (isTold || issue.author_role === "staff"),
        duplicate: merges[0].actor.includes("ada"),
        not_planned: decision.decided_by.includes("ada"),
      };
      const isKeptOpen = issue.record.closure === "kept_open";
      const isNewCause = state !== "duplicate" && issue.record.closed_for !== (fix ? "t-1" : "d-1");
      if (state && state !== "open") expect([isAllowed[state], !isKeptOpen || isNewCause]).toEqual([true, true]);
      if (displays[at] && fix) expect(sentences.at(-1).name).toBe(fix.isVerified ? "verified" : "attested");
      expect(JSON.stringify(sentences)).not.toMatch(fix?.isVerified ? /secret|hidden/ : /secret|hidden|verified/);
      states.add(isKeptOpen && state === "completed" ? "closed for a new fix" : state);
    }
  }
  fc.assert(fc.property(fc.infiniteStream(fc.noBias(fc.nat(999))), check), { numRuns: 1000 });
  expect(states.size).toBe(6);
});

test("an issue that Hearsay opened closes only once the chat has been told", () => {
  const problem = randomProblem(() => 0.5);
  const [first] = problem.issues;
  const issue = { ...first, author_role: "bot", record: { ...first.record, opened_for: "o-1", closure: null } };
  const chat = { signal_id: "s-chat", source: "discord", source_id: "5", thread: "5", author_role: "reporter" };
  const fixed = { ...problem, issues: [issue], signals: [chat, issue], fix: { release: "v1", isVerified: true } };
  const stateAfter = (status: string) =>
    displayOf(config, { ...fixed, replies: [{ signal_id: "s-chat", status }] }, issue)?.state;
  expect([stateAfter("waiting"), stateAfter("sent")]).toEqual([undefined, "completed"]);
});

test("what a patch waits for comes after its own pull request, and before anyone else's", () => {
  const problem = randomProblem(() => 0.1);
  const waiting = { ...problem, cluster: { status: "review_pending" }, task: { ended_at: null }, fix: undefined };
  const says = (more: object) => displayOf(config, { ...waiting, ...more }, problem.issues[0])?.sentences.at(-1);
  const ownerWait = { name: "unpublished" };
  expect([{}, { ownerWait }, { ownerWait, ownPull: { ...problem.pulls[0], number: 8 } }].map(says)).toEqual([
    { name: "in_pull_request", value: "#9" },
    ownerWait,
    { name: "in_pull_request", value: "#8" },
  ]);
});

test("a project's sentences come before the built-in ones, and a fault in them is named", async () => {
  const wordingOf = async (text: string) =>
    loadStatusWording(await testProject({}, { "hearsay/replies/pt/status.yaml": text }).session().project());
  const display = {
    language: "pt-BR",
    sentences: [{ name: "verified", value: "@a/b@1.0" }, { name: "accepted" }] as const,
    explanation: { text: "See https://example.test/faq?a=1&b=2, @ada.\r\n<!-- hearsay:status -->", isModels: false },
    labels: [],
  };
  const comment = await writeComment(display, await wordingOf("verified: Corrigido em {version}."));
  expect(comment).toMatch(/^Corrigido em `@a\/b@1\.0`\.\n\nThis has been accepted/);
  expect(comment).toContain(
    "\n> See https://example.test/faq?a=1&b=2, @\u200bada.\n> <\u200b!-- hearsay\u200b:status -->",
  );
  await expect(wordingOf("\nverified: Em {issue}")).rejects.toThrow(/pt\/status\.yaml:2: verified: .*\{version\}/);
});
