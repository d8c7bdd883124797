import type { Check, Reason } from "../../core/records/evidence.ts";
import type { ProofContext } from "../context.ts";
import type { RunRequest } from "../runners/runner.ts";
import type { Suite } from "./detect.ts";
import { because, reasonIfUnfinished, withOfflineHint } from "./reasons.ts";

const NO_NETWORK =
  /ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED|UnknownHost|dial tcp|resolve host|name resolution|network is unreachable|offline|Could not transfer/i;
const NOT_INSTALLED = /Cannot find (module|package)|No module named|Can't locate /;

/** Why a run of the suite left no results, as far as its log and its runner can tell. */
export async function explainNoReport(
  { sandbox }: ProofContext,
  { name, runner, setup }: Suite,
  request: RunRequest,
  check: Check,
): Promise<Reason> {
  const seen = await runner.describeRun?.(request);
  if (seen && !seen.sawTool && check.result === "pass") {
    // Only this runner is chosen without any sign of a test tool.
    return because.noTool(check, seen.text, name, runner.name === "javascript");
  }
  const reason = reasonIfUnfinished(check) ?? because.noReport(check, seen?.text);
  const lacksInstall = setup.length === 0 && (check.result === "blocked" || NOT_INSTALLED.test(check.log));
  return sandbox.name !== "none" && (lacksInstall || NO_NETWORK.test(check.log)) ? withOfflineHint(reason) : reason;
}
