import { createHash } from "node:crypto";
import fc from "fast-check";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { describe, expect, test } from "vitest";
import { planAsHtml } from "../../src/cli/views/plan/html.ts";
import { planAsJUnit } from "../../src/cli/views/plan/junit.ts";
import { presentPlan } from "../../src/cli/views/plan/terminal.ts";
import { type CaseResult, type Observation, type PlanRun, planVerdict } from "../../src/core/cases/plan.ts";
import type { Verdict } from "../../src/core/verdicts.ts";

function result(id: string, verdict: Verdict, seen: Partial<Observation> = {}, rest = {}): CaseResult {
  const reason = verdict === "pass" ? null : `${id} went wrong`;
  const observation = { target: "orders", expected: "total 42", observed: "total 41", polls: 3, attachments: [] };
  return {
    ...{ id, verdict, reason, file: `${id}.yml`, scenario: null, priority: "P1", handle: null, digest: "d" },
    ...{
      chosen_because: `covers src/${id}.ts`,
      flaky: false,
      log: `first\n${"…\n".repeat(50)}last`,
      duration_ms: 1200,
    },
    expectations: [{ ...observation, verdict, reason, ...seen }],
    ...rest,
  };
}

function plan(cases: CaseResult[], rest: Partial<PlanRun> = {}): PlanRun {
  return {
    ...{ run_id: "r1", verdict: planVerdict(cases), reason: null, mode: "gate", revision: "1a2b3c4d5e+ff" },
    environment: { os: "linux", arch: "x64", node: "20", sandbox: "none" },
    ...{ started_at: "2026-01-02T03:04:05.000Z", cases, uncovered: [], drafts: [], ...rest },
  };
}

function planOfText(text: string): PlanRun {
  const attachments: Observation["attachments"] = [
    { role: "observed", media_type: "image/png", base64: text },
    { role: "difference", media_type: "text/plain", base64: Buffer.from(text).toString("base64") },
  ];
  const seen = { target: text, expected: text, observed: text, baseline: text, attachments };
  const only = result(text, "fail", seen, { log: text, scenario: text, handle: text });
  return plan([only], { reason: text, uncovered: [text], drafts: [text], run_id: text, revision: text });
}

const awkward = fc
  .array(fc.constantFrom("<b>", "</pre>", "]]>", "&", '"', "\0", "\u001b[2J", "\r", "\ud800", "\uffff", "😀", "\n"))
  .map((parts) => `a${parts.join("")}`);

const mixed = plan([
  result("good", "pass"),
  result("shaky", "pass", {}, { flaky: true }),
  result("late", "unobserved", { observed: null }),
  result("stuck", "blocked"),
  result("bad", "fail"),
]);

describe("the terminal report", () => {
  test("gives every reason for choosing, and evidence for all but a pass", () => {
    const text = presentPlan({ ...mixed, mode: "report", uncovered: ["src/new.ts"], drafts: ["idea"] });
    for (const { chosen_because } of mixed.cases) expect(text).toContain(chosen_because);
    expect(text.match(/expected +total 42/g)).toHaveLength(3);
    expect(text).toMatch(/observed +total 41.*last.*nothing was observed.*src\/new.ts.*idea.*Verdict: fail/s);
    expect(text).toMatch(/flaky +P1 +shaky.*Report mode.*unconfined/s);
    expect(text).not.toMatch(/first|baseline approve/);
  });

  test("offers to approve a baseline only when something was observed", () => {
    const attachments: Observation["attachments"] = [{ role: "observed", media_type: "text/plain", base64: "" }];
    const cases = [result("a", "fail", { baseline: "a", attachments }), result("b", "blocked", { baseline: "b" })];
    expect(presentPlan(plan(cases)).match(/hearsay baseline approve \w+/g)).toEqual(["hearsay baseline approve a"]);
  });

  test("stays short for 500 cases, and hides no failure", () => {
    const cases = Array.from({ length: 500 }, (_, n) => result(`case-${n}`, n % 25 === 24 ? "fail" : "pass"));
    const text = presentPlan(plan(cases));
    expect(text.match(/^fail +P1/gm)).toHaveLength(20);
    expect(text).toContain("450 more cases that passed");
    expect(text.split("\n").length).toBeLessThan(300);
  });
});

describe("the JUnit report", () => {
  const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: "" });
  const suiteOf = (run: PlanRun) => parser.parse(planAsJUnit(run)).testsuites.testsuite;

  test("lets only a pass read as passed", () => {
    expect(suiteOf(mixed)).toMatchObject({
      tests: "5",
      failures: "1",
      errors: "2",
      testcase: [
        { name: "good" },
        { name: "shaky" },
        { error: { type: "unobserved" } },
        { error: { type: "blocked" } },
        { failure: { "#text": expect.stringContaining("expected: total 42\nobserved: total 41") } },
      ],
    });
  });

  test("an empty plan is an error", () => {
    expect(suiteOf(plan([]))).toMatchObject({ tests: "1", errors: "1", testcase: { error: { type: "blocked" } } });
  });
});

describe("the HTML report", () => {
  test("names each standing in words, worst first", () => {
    const words = [...planAsHtml(mixed).matchAll(/<summary>.*?<\/span> (\w+)/g)].map(([, word]) => word);
    expect(words).toEqual(["fail", "blocked", "unobserved", "flaky", "pass"]);
  });

  test("its policy allows its own style and images, and nothing else", () => {
    const page = planAsHtml(mixed);
    const digest = createHash("sha256").update(/<style>(.*)<\/style>/s.exec(page)?.[1] ?? "");
    expect(page).toContain(`default-src 'none'; img-src data:; style-src 'sha256-${digest.digest("base64")}';`);
  });
});

test("any text stays text in every report", () => {
  const shapeOf = (markup: string) => markup.replace(/"[^"<>]*"/g, "").match(/<[^>]*>/g);
  fc.assert(
    fc.property(awkward, (text) => {
      const run = planOfText(text);
      expect(XMLValidator.validate(planAsJUnit(run))).toBe(true);
      expect(planAsJUnit(run)).not.toMatch(/[\p{Surrogate}\uffff]|[^\P{Control}\n]/u);
      expect(presentPlan(run)).not.toMatch(/[^\P{Control}\n]/u);
      for (const report of [planAsJUnit, planAsHtml])
        expect(shapeOf(report(run))).toEqual(shapeOf(report(planOfText("a"))));
    }),
    { seed: 4, numRuns: 60 },
  );
});
