import type { CaseResult, Observation, PlanRun } from "../../../core/cases/plan.ts";
import { paragraphs } from "../../terminal/layout.ts";
import { describeObserved, escapeMarkup, showCase, showPlan } from "./words.ts";

type Attributes = Record<string, string | number>;

const SUITE = "hearsay verify";

/** A blocked or unobserved case is an error, never a skip, because CI shows a suite with skips as green. */
export function planAsJUnit(run: PlanRun): string {
  const { cases } = run;
  const gaps = cases.filter(({ verdict }) => verdict !== "pass");
  const failures = gaps.filter(({ verdict }) => verdict === "fail").length;
  // A plan that did not pass, with no failing case to show it, is reported as a test case of its own.
  const own = cases.length === 0 || (gaps.length === 0 && run.verdict !== "pass") ? [planAsCase(run)] : [];
  const totals = {
    name: SUITE,
    tests: cases.length + own.length,
    failures,
    errors: gaps.length - failures + own.length,
    time: seconds(cases.reduce((sum, { duration_ms }) => sum + duration_ms, 0)),
  };
  const facts = properties({
    run_id: run.run_id,
    verdict: run.verdict,
    mode: run.mode,
    revision: run.revision,
    sandbox: run.environment.sandbox,
    uncovered: run.uncovered.join("\n"),
    drafts: run.drafts.join("\n"),
  });
  const suite = element("testsuite", { ...totals, skipped: 0, timestamp: run.started_at.slice(0, 19) }, [
    facts,
    ...cases.map(testCase),
    ...own,
  ]);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", totals, [suite])}\n`;
}

function planAsCase(run: PlanRun): string {
  const error = element("error", { type: run.verdict, message: showPlan(run).reason });
  return element("testcase", { name: "plan", classname: SUITE, time: seconds(0) }, [error]);
}

function testCase(result: CaseResult): string {
  const { id, file, priority, chosen_because, flaky, verdict, log, duration_ms } = result;
  return element("testcase", { name: id, classname: SUITE, file, time: seconds(duration_ms) }, [
    properties({ priority, chosen_because, flaky: flaky ? "true" : "" }),
    ...(verdict === "pass" ? [] : [problem(result)]),
    ...(log.trim() ? [element("system-out", {}, log)] : []),
  ]);
}

function problem(result: CaseResult): string {
  const { verdict, reason, expectations, approval } = showCase(result);
  const details = paragraphs(
    reason,
    ...expectations.filter((each) => each.verdict !== "pass").map(describeObservation),
    approval && `If what was observed is right: ${approval}`,
  );
  return element(verdict === "fail" ? "failure" : "error", { type: verdict, message: reason ?? verdict }, details);
}

function describeObservation(observation: Observation): string {
  const { target, verdict, expected } = observation;
  return `target: ${target} (${verdict})\nexpected: ${expected}\nobserved: ${describeObserved(observation)}`;
}

function properties(values: Record<string, string>): string {
  const given = Object.entries(values).flatMap(([name, value]) => (value ? element("property", { name, value }) : []));
  return element("properties", {}, given);
}

/** `content` is text, or a list of elements. */
function element(name: string, attributes: Attributes, content: string | readonly string[] = ""): string {
  const pairs = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${escapeMarkup(String(value)).replaceAll("\n", "&#10;")}"`,
  );
  const start = `<${name}${pairs.join("")}`;
  if (content.length === 0) return `${start}/>`;
  return `${start}>${typeof content === "string" ? escapeMarkup(content) : `\n${content.join("\n")}\n`}</${name}>`;
}

function seconds(milliseconds: number): string {
  return (milliseconds / 1000).toFixed(3);
}
