import type { Proof, ProvenTest } from "../../core/records/evidence.ts";
import { findSuspicions, type Retrial } from "../suspicions/index.ts";
import { DeadEnd, type Inquiry } from "./inquiry.ts";
import { filesOf, observe, withOutcome } from "./results.ts";
import type { Trials } from "./trials.ts";

/** Half a fix may hang, so its run gets a few times as long as the whole fix took, and no more. */
const PATIENCE = { factor: 3, extraMs: 5000 };

/** Looks for signs that a patch which has a regression test games it. */
export async function suspect(
  inquiry: Inquiry,
  { base, head }: Pick<Proof, "base" | "head">,
  allTrials: readonly Trials[],
  tests: readonly ProvenTest[],
): Promise<Proof["suspicions"]> {
  const { bench } = inquiry.context;
  const regression = tests.filter(({ role }) => role === "regression");
  if (regression.length === 0) return [];
  const runners = allTrials.map(({ suite }) => suite.runner);
  const testFiles = allTrials.flatMap((trials) => trials.testFiles);
  const changes = await bench.git.changes(base, head);
  return findSuspicions(
    bench,
    {
      base,
      head,
      paths: changes.filter(({ change }) => change !== "deleted").map(({ path }) => path),
      testFiles: filesOf(regression),
      isTest: (path) => testFiles.includes(path) || runners.some((runner) => runner.isTestPath(path)),
      graftTests: (path, source, donor) =>
        runners.reduce((text, runner) => runner.graftTests?.(path, text, donor) ?? text, source),
    },
    inquiry.obstacle ? undefined : retrialOf(allTrials),
  );
}

function retrialOf(allTrials: readonly Trials[]): Retrial {
  const tested = allTrials.filter(({ red }) => red);
  const durationOf = ({ red }: Trials): number => red?.results.check.duration_ms ?? 0;
  return {
    suiteMs: allTrials.reduce((sum, { after }) => sum + after.results.check.duration_ms, 0),
    narrowedMs: tested.reduce((sum, trials) => sum + durationOf(trials), 0),
    async passes(grafted, name) {
      for (const trials of tested) {
        const needed = withOutcome(trials.green.results, "passed").filter(({ file }) => trials.concerned.has(file));
        if (needed.length === 0) continue;
        const timeoutMs = durationOf(trials) * PATIENCE.factor + PATIENCE.extraMs;
        try {
          const results = await trials.fixRig.test({ name, grafted, only: filesOf(needed), timeoutMs });
          if (needed.some((test) => observe(results, test).outcome !== "passed")) return false;
        } catch (error) {
          if (error instanceof DeadEnd) return false;
          throw error;
        }
      }
      return true;
    },
  };
}
