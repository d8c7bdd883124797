import type { Reporter, TestCase, TestModule } from "vitest/node";

declare module "vitest" {
  interface TaskMeta {
    /** No script in .ci/install can supply what this test needs, so CI may leave it out. */
    optional?: boolean;
  }
}

const isOptional = (test: TestCase) => test.meta().optional;

/**
 * Lists each test that did not run, with the reason, and ends with the counts. With HEARSAY_RUN_ALL_TESTS set, such a
 * test fails the run unless it is optional.
 */
export default class NotRunReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]) {
    const all = modules.flatMap((module) => [...module.children.allTests()]);
    const inState = (state: string) => all.filter((test) => test.result().state === state);
    const notRun = inState("skipped");
    for (const test of notRun) {
      const result = test.result();
      const reason = ("note" in result && result.note) || "no reason given";
      console.log(`not run${isOptional(test) ? " (optional)" : ""}: ${test.fullName} (${reason})`);
    }
    console.log(`${inState("passed").length} passed, ${inState("failed").length} failed, ${notRun.length} skipped`);
    if (process.env.HEARSAY_RUN_ALL_TESTS && !notRun.every(isOptional)) process.exitCode = 1;
  }
}
