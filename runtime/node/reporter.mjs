// A node:test reporter that records each test's result, and prints a short log.
import run from "../javascript/run.cjs";
import recordEvents from "./results.cjs";

export default async function* reporter(events) {
  const report = run.claimReport();
  // Another tool's process may load node:test too.
  if (!report) return;
  // Without `--test`, this process is the test file.
  const script = process.execArgv.includes("--test") ? undefined : process.argv[1];
  if (script) run.stopPreloading();
  const record = recordEvents(report, script);
  for await (const { type, data } of events) yield record(type, data);
  report.finish();
}
