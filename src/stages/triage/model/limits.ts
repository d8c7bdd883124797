import { posix } from "node:path";
import type { Config } from "../../../core/config/config.ts";
import type { Proposed, TriageAnswer } from "../../../core/records/proposal.ts";
import { mayReach } from "../../../core/records/signal.ts";
import { count, listOf } from "../../../core/text.ts";
import { matchesGlobs } from "../../../system/path-scope.ts";
import { POLICY_FOLDER } from "../../../system/policy.ts";
import { CONFIG_FILE, DATA_FOLDER } from "../../../system/settings.ts";
import { limitsOfModel, listExcesses } from "../limits.ts";
import type { TriageBrief } from "./brief.ts";
import type { Precedent } from "./guidance.ts";

const ANY_OWNER = "an owner";

/** Turns whatever a model has no right to decide into an escalation, and says what a person has to read first. */
export function applyLimits(answer: TriageAnswer, brief: TriageBrief, config: Config): Proposed {
  const reversed = reversedBy(answer, brief);
  const overruled = [
    ...reversed.map(({ id }) => `it would reverse or touch ${id}`),
    ...(brief.problem.isCritical && setsAside(answer) ? ["a model never rejects or defers a critical report"] : []),
    ...(answer.decision === "escalate" ? [] : beyondScope(answer, brief, config)),
  ];
  const decision = overruled.length > 0 ? "escalate" : answer.decision;
  return {
    answer,
    decision,
    overruled,
    owner: reversed.find(({ owner }) => owner)?.owner ?? config.triage.owner ?? config.owners[0] ?? ANY_OWNER,
    held: decision === "escalate" ? [] : reasonsToHold(answer, brief, config),
  };
}

function setsAside({ decision }: TriageAnswer): boolean {
  return decision === "reject" || decision === "defer";
}

function touchedPaths({ decision, contract }: TriageAnswer): string[] {
  return decision === "accept" ? (contract?.paths ?? []).map((path) => posix.normalize(path).replace(/\/$/, "")) : [];
}

function reversedBy(answer: TriageAnswer, { precedents, acceptedBefore }: TriageBrief): Precedent[] {
  const paths = touchedPaths(answer);
  const named = answer.reverses;
  const reversed = precedents.filter(
    (each) => named.includes(each.id) || paths.some((path) => matchesGlobs(each.paths, path)),
  );
  if (!acceptedBefore || !(setsAside(answer) || named.includes(acceptedBefore.decision_id))) return reversed;
  return [{ id: acceptedBefore.decision_id, owner: acceptedBefore.owner, paths: [] }, ...reversed];
}

function beyondScope(answer: TriageAnswer, { attemptsUsed }: TriageBrief, config: Config): string[] {
  const { kind, risk, contract } = answer;
  const limits = limitsOfModel(config);
  if (answer.decision !== "accept" || !contract) return listExcesses(limits, { kind });
  const paths = touchedPaths(answer);
  const faults = listExcesses(limits, { kind, paths, risk, attempts: contract.attempts });
  if (paths.some((path) => matchesGlobs([POLICY_FOLDER, CONFIG_FILE, DATA_FOLDER], path.toLowerCase())))
    faults.push("the fix would change policy");
  if (contract.attempts <= attemptsUsed) faults.push("earlier tasks have used up its attempts");
  return faults;
}

function reasonsToHold({ decision }: TriageAnswer, brief: TriageBrief, { agents }: Config): string[] {
  const { problem, withheld, omitted, acceptedBefore, visibility } = brief;
  const readers = [agents.worker, agents.reviewer].flatMap((agent) => (agent ? [agent.clearance ?? "public"] : []));
  const tests: Array<[boolean, string]> = [
    [withheld > 0, `the model was not cleared for ${count(withheld, "report")}`],
    [omitted.length > 0, `the prompt had no room for ${listOf(omitted.slice(0, 3))}`],
    [problem.isCritical && decision === "investigate", "it would take a critical report out of the inbox"],
    [acceptedBefore !== undefined, "the problem has come back from an earlier task"],
    [
      decision === "accept" && readers.some((clearance) => !mayReach(visibility, clearance)),
      `its contract rests on ${visibility} reports, and would go to an agent that is not cleared for them`,
    ],
  ];
  return tests.filter(([applies]) => applies).map(([, reason]) => reason);
}
