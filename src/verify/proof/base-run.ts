import { Cache } from "../../system/cache.ts";
import { systemClock } from "../../system/clock.ts";
import type { ProofContext } from "../context.ts";
import { describeMachine } from "../setup/machine.ts";
import { resultsOfFailedBuild } from "./compile-errors.ts";
import type { Suite } from "./detect.ts";
import type { JudgementBuilder } from "./judgement-builder.ts";
import { hasWholeRunFault, listTestFiles, lookUpTest, type Results } from "./results.ts";
import { SuiteCheckout } from "./suite-checkout.ts";

const NAME = "the suite on the base";

export interface BaseRun {
  suite: Suite;
  checkout: SuiteCheckout;
  /** These may come from the cache. Use them to list the tests, and `confirm` to judge a patch. */
  results: Results;
  /** The results to compare with `after`. A cached one that would excuse or blame the patch is run again first. */
  confirm(after: Results): Promise<Results>;
}

/**
 * Runs a suite on the base, or takes its results from the cache. Call it before any of the patch's code has run on the
 * workbench, since later proofs trust what this one caches.
 */
export async function runOnBase(builder: JudgementBuilder, suite: Suite, base: string): Promise<BaseRun> {
  const { context } = builder;
  const checkout = new SuiteCheckout(builder, suite, base, { isBase: true });
  const cache = context.cacheDir ? new Cache<Results>(context.cacheDir) : undefined;
  const key = cache && (await cacheKey(context, suite, base));
  const cached = await cache?.get(key);
  if (!cached) {
    const results = await checkout
      .runTests({ name: NAME })
      .catch((error: unknown) => resultsOfFailedBuild(builder, error, { commit: base }));
    await checkout.savePackages();
    const check = { ...results.check, cached_at: systemClock().toISOString() };
    if (!hasWholeRunFault(results)) await cache?.set(key, { ...results, check });
    return { suite, checkout, results, confirm: async () => results };
  }

  builder.checks.push(cached.check);
  const confirm = async (after: Results): Promise<Results> => {
    const only = hasWholeRunFault(after) ? undefined : listFilesToConfirm(cached, after);
    if (only?.length === 0) return cached;
    const fresh = await checkout.runTests({ name: `${NAME}, to confirm the cache`, only });
    const confirmed = only ? replaceFiles(cached, fresh, only) : fresh;
    if (!haveSameOutcomes(cached, confirmed)) await cache?.delete(key);
    return confirmed;
  };
  return { suite, checkout, results: cached, confirm };
}

/** The files to run again on the base: all but those whose tests pass on both sides, or are skipped on both. */
function listFilesToConfirm(cached: Results, after: Results): string[] {
  const doubted = [...cached.tests.values()].filter(
    (test) => !["passed", "skipped"].includes(test.outcome) || lookUpTest(after, test).outcome !== test.outcome,
  );
  const crashed = [...after.fileErrors.keys()].filter((file) => cached.files.includes(file));
  return [...new Set([...listTestFiles(doubted), ...cached.fileErrors.keys(), ...crashed])];
}

function replaceFiles(cached: Results, fresh: Results, files: readonly string[]): Results {
  const replaced = new Set(files);
  const kept = [...cached.tests].filter(([, { file }]) => !replaced.has(file));
  const renewed = [...fresh.tests].filter(([, { file }]) => replaced.has(file));
  const fileErrors = new Map([...fresh.fileErrors].filter(([file]) => replaced.has(file)));
  return { ...cached, tests: new Map([...kept, ...renewed]), fileErrors, check: fresh.check };
}

function haveSameOutcomes(cached: Results, confirmed: Results): boolean {
  return (
    cached.tests.size === confirmed.tests.size &&
    cached.fileErrors.size === confirmed.fileErrors.size &&
    [...cached.tests.values()].every((test) => lookUpTest(confirmed, test).outcome === test.outcome)
  );
}

/** Everything that a suite's results on `commit` are assumed to depend on. */
async function cacheKey(context: ProofContext, suite: Suite, commit: string): Promise<unknown> {
  const { runner } = suite;
  return {
    commit,
    suite: { ...suite, runner: runner.name },
    machine: await describeMachine(context, runner.toolchain),
  };
}
