import type { Reporter, TestModule } from "vitest/node";

/** Lists each test that did not run, with the reason. With HEARSAY_RUN_ALL_TESTS set, any of them fails the run. */
export default class NotRunReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]) {
    const all = modules.flatMap((module) => [...module.children.allTests()]);
    const inState = (state: string) => all.filter((test) => test.result().state === state);
    const notRun = inState("skipped");
    for (const test of notRun) {
      const result = test.result();
      console.log(`not run: ${test.fullName} (${("note" in result && result.note) || "no reason given"})`);
    }
    console.log(`${inState("passed").length} passed, ${inState("failed").length} failed, ${notRun.length} skipped`);
    if (notRun.length > 0 && process.env.HEARSAY_RUN_ALL_TESTS) process.exitCode = 1;
  }
}
