import { availableParallelism } from "node:os";
import type { Results } from "./results.ts";
import type { SuiteCheckout, TestRun } from "./suite-checkout.ts";
import { alignNames } from "./varying-names.ts";

/** A run that is shorter than this mostly starts its runner, on one core. */
const SHORT_RUN_MS = 5000;

/** The results of one version of the product and its tests, and a way to run some of its files again. */
export interface RepeatableRun {
  results: Results;
  checkout: SuiteCheckout;
  /** The commit that it ran. */
  commit: string;
  /** Without `only`, all that it ran before. */
  repeat(only?: readonly string[]): Promise<Results>;
}

interface Options {
  /** Another run of the same tests, whose ids this one takes where names vary. */
  namedAs?: Results;
  /** Gives results for a run that threw, or throws again. */
  recover?(error: unknown): Promise<Results>;
}

export async function runRepeatable(
  checkout: SuiteCheckout,
  run: TestRun & { grafted: string },
  { namedAs, recover }: Options = {},
): Promise<RepeatableRun> {
  const results = await checkout.runTests(run).catch(recover);
  return asRepeatable(checkout, run, namedAs ? alignNames(results, namedAs) : results, recover);
}

export function asRepeatable(
  checkout: SuiteCheckout,
  run: TestRun & { grafted: string },
  results: Results,
  recover?: Options["recover"],
): RepeatableRun {
  const repeat = async (only = run.only): Promise<Results> =>
    alignNames(
      await checkout.runTests({ ...run, name: `${run.name}, again`, only, withCheckers: false }).catch(recover),
      results,
    );
  return { results, checkout, commit: run.grafted, repeat };
}

/** Runs some files again on both sides: at once, if the runs are short and cannot meet. */
export async function repeatBoth(
  { red, green }: Record<"red" | "green", RepeatableRun>,
  only: readonly string[],
): Promise<Record<"red" | "green", Results>> {
  const isShort = red.results.check.duration_ms < SHORT_RUN_MS;
  const atOnce = isShort && availableParallelism() > 1 && red.checkout.isIsolated && green.checkout.isIsolated;
  const onOldSource = red.repeat(only);
  if (!atOnce) await onOldSource;
  const onFix = green.repeat(only);
  // If one throws, the other has to end before its checkout is used again or removed.
  await Promise.allSettled([onOldSource, onFix]);
  return { red: await onOldSource, green: await onFix };
}
