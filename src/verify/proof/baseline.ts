import { Cache } from "../../system/cache.ts";
import { systemClock } from "../../system/clock.ts";
import { cacheKey } from "./cache-key.ts";
import type { Suite } from "./detect.ts";
import type { Inquiry } from "./inquiry.ts";
import { failsUnexplained, filesOf, observe, type Results } from "./results.ts";
import { Rig } from "./rig.ts";

const NAME = "the suite on the base";

/** What a suite shows on the base. */
export interface Baseline {
  suite: Suite;
  rig: Rig;
  /** Possibly from the cache: good for knowing the tests, but not for judging them. */
  results: Results;
  /** The results to hold `after` against. Whatever would excuse or blame the patch has been seen in this proof. */
  confirm(after: Results): Promise<Results>;
}

/** Call before any of the patch's code has run on the bench, since later proofs rely on what this one stores. */
export async function runBaseline(inquiry: Inquiry, suite: Suite, base: string): Promise<Baseline> {
  const { context } = inquiry;
  const rig = new Rig(inquiry, suite, base);
  const cache = context.cacheDir ? new Cache<Results>(context.cacheDir) : undefined;
  const key = cache && (await cacheKey(context, suite, base));
  const cached = await cache?.get(key);
  if (!cached) {
    const results = await rig.test({ name: NAME });
    const check = { ...results.check, cached_at: systemClock().toISOString() };
    if (!hasWholeRunFault(results)) await cache?.set(key, { ...results, check });
    return { suite, rig, results, confirm: async () => results };
  }

  inquiry.checks.push(cached.check);
  const confirm = async (after: Results): Promise<Results> => {
    const only = hasWholeRunFault(after) ? undefined : filesInDoubt(cached, after);
    if (only?.length === 0) return cached;
    const fresh = await rig.test({ name: `${NAME}, to confirm the cache`, only });
    const confirmed = only ? replaceFiles(cached, fresh, only) : fresh;
    if (!agree(cached, confirmed)) await cache?.delete(key);
    return confirmed;
  };
  return { suite, rig, results: cached, confirm };
}

/** A fault that no narrower run could confirm. */
function hasWholeRunFault(results: Results): boolean {
  return failsUnexplained(results) || results.tampering.length > 0;
}

/** The base's files, less those whose tests all pass on both sides or are skipped on both. */
function filesInDoubt(cached: Results, after: Results): string[] {
  const doubted = [...cached.tests.values()].filter(
    (test) => !["passed", "skipped"].includes(test.outcome) || observe(after, test).outcome !== test.outcome,
  );
  const crashed = [...after.fileErrors.keys()].filter((file) => cached.files.includes(file));
  return [...new Set([...filesOf(doubted), ...cached.fileErrors.keys(), ...crashed])];
}

function replaceFiles(cached: Results, fresh: Results, files: readonly string[]): Results {
  const replaced = new Set(files);
  const kept = [...cached.tests].filter(([, { file }]) => !replaced.has(file));
  const renewed = [...fresh.tests].filter(([, { file }]) => replaced.has(file));
  const fileErrors = new Map([...fresh.fileErrors].filter(([file]) => replaced.has(file)));
  return { ...cached, tests: new Map([...kept, ...renewed]), fileErrors, check: fresh.check };
}

function agree(cached: Results, confirmed: Results): boolean {
  return (
    cached.tests.size === confirmed.tests.size &&
    cached.fileErrors.size === confirmed.fileErrors.size &&
    [...cached.tests.values()].every((test) => observe(confirmed, test).outcome === test.outcome)
  );
}
