import { createAgent } from "../../adapters/agents/index.ts";
import type { AgentConfig } from "../../core/config/agents.ts";
import { blocked, type HearsayError, Pause } from "../../core/errors.ts";
import type { Agent, AgentRequest, AgentResult } from "../../core/ports/agent.ts";
import type { AgentRun, Task } from "../../core/records/task.ts";
import { milliseconds } from "../../core/time/duration.ts";
import { laterBy } from "../../core/time/period.ts";
import { addAgentRun, type RunProgress, saveRunProgress } from "../../store/agent-runs.ts";
import type { Db } from "../../store/schema.ts";
import type { Workbench } from "../../system/git/workbench.ts";
import { guideFolders } from "../../system/package-files.ts";
import { redact } from "../../system/redaction/index.ts";
import { withAddedPrograms } from "../../verify/tools-folder.ts";
import { findExceededBudget } from "../budget.ts";
import { requireOpenDoor } from "../outward/door.ts";
import type { Project } from "../project.ts";
import type { Leased } from "../step.ts";
import { LiveLog } from "./live-log.ts";

const QUOTA_PAUSE_MS = 3_600_000;
const FREE_FAILURE_MS = 20_000;
const SHORTEST_SECRET = 8;

function agentConfig({ config }: Project, role: AgentRun["role"]): AgentConfig {
  const agent = config.agents[role];
  if (agent) return agent;
  throw blocked("no_agent", `No ${role} agent is configured.`, `Set agents.${role} in hearsay.yaml.`);
}

/** Charges a run to the budget before it starts, so that one which crashes is still paid for. */
export async function reserveRun(
  tx: Db,
  context: Leased,
  task: Task,
  role: AgentRun["role"],
  lessons: AgentRun["lessons"] = null,
): Promise<AgentRun> {
  await requireOpenDoor(context, tx, "start_agent");
  const exceeded = await findExceededBudget(context, tx, task, role);
  if (exceeded)
    throw blocked("budget_spent", `The ${role} agent was not started: ${exceeded}.`, "Raise the budget, or wait.");
  return addAgentRun(tx, {
    task_id: task.task_id,
    cluster_id: task.cluster_id,
    role,
    agent: agentConfig(context, role).kind,
    sandbox: (await context.sandbox()).name,
    reserved_usd: context.config.budget.attempt_usd,
    started_at: context.store.now(),
    lessons,
  });
}

interface Assignment extends Pick<AgentRequest, "prompt" | "task" | "workspace"> {
  bench: Workbench;
  run: AgentRun;
}

export interface Finished<Report> {
  /** With secrets removed from every text in it. */
  result: AgentResult<Report>;
  /** The keys and logins that the agent held. */
  secrets: string[];
}

/** Runs an agent under the agent profile, and records what the run cost and printed. */
export async function runAgent<Report>(
  context: Leased,
  task: Task,
  { bench, run, ...briefing }: Assignment,
  ask: (agent: Agent, request: AgentRequest) => Promise<AgentResult<Report>>,
): Promise<Finished<Report>> {
  const { workspace } = briefing;
  const sandbox = await context.sandbox();
  const scratch = await bench.folder("agent");
  const home = bench.path("home");
  const access =
    run.role === "worker"
      ? { writable: [scratch, workspace], readable: guideFolders() }
      : { writable: [scratch], readable: [workspace, ...guideFolders()] };
  const secrets: string[] = [];
  const conceal = (held: readonly string[]): void =>
    void secrets.push(...held.filter((secret) => secret.length >= SHORTEST_SECRET));
  let log = "";
  let ranMs = 0;
  const record = (progress: RunProgress): Promise<void> =>
    context.store.transaction((tx) => saveRunProgress(tx, run.run_id, progress));
  const agent = createAgent(agentConfig(context, run.role));
  const live = new LiveLog({
    secrets,
    scrub: (text) => scrubbed(text, secrets),
    save: (text) => record({ log: text }),
  });

  await context.store.ref?.saveBeforeAct();
  const answer = await ask(agent, {
    ...briefing,
    scratch,
    budgetUsd: run.reserved_usd,
    confined: sandbox.name !== "none",
    conceal,
    async launch({ hosts, secrets: held, ...program }) {
      conceal(held);
      const request = {
        ...program,
        env: run.role === "worker" ? withAddedPrograms(program.env, workspace) : program.env,
        cwd: workspace,
        timeoutMs: milliseconds(task.contract.budget.deadline),
        signal: context.signal,
        onOutput: live.append,
      };
      // A worker runs the tests, so it needs the packages that the set-up put in the bench's home.
      const ended = await sandbox.run(request, {
        profile: "agent",
        hosts,
        home: run.role === "worker" ? bench.home : home,
        ...access,
      });
      log += ended.log;
      ranMs += ended.durationMs;
      return ended;
    },
  }).finally(() => live.stop());

  const result = await scrubbed(answer, secrets);
  const outcome = { ...result.usage, stop: result.stop, log: await scrubbed(log, secrets) };
  // A quota or availability failure within 20 s, with no output tokens, costs $0. Any other unknown cost stays unknown.
  const isEarlyFailure = (result.stop === "quota" || result.stop === "unavailable") && ranMs < FREE_FAILURE_MS;
  if (isEarlyFailure && !result.usage.output_tokens) outcome.cost_usd ??= 0;
  await record(outcome);
  return { result, secrets };
}

async function scrubbed<Value>(value: Value, secrets: readonly string[]): Promise<Value> {
  if (typeof value === "string") {
    return (await redact(
      secrets.reduce<string>((text, secret) => text.replaceAll(secret, "[redacted: the agent's key]"), value),
    )) as Value;
  }
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return (await Promise.all(value.map((item) => scrubbed(item, secrets)))) as Value;
  return Object.fromEntries(await scrubbed(Object.entries(value), secrets)) as Value;
}

/** The error that makes the task wait, if the agent was unavailable or out of quota. */
export function findPostponement({ store }: Project, result: AgentResult<unknown>): HearsayError | undefined {
  if (result.stop === "unavailable") return blocked("agent_unavailable", result.reason, result.hint);
  if (result.stop !== "quota") return undefined;
  const inAnHour = laterBy(store.now(), QUOTA_PAUSE_MS);
  const until = result.resumeAt && result.resumeAt > store.now() ? result.resumeAt : inAnHour;
  return new Pause("quota_spent", `The agent's quota is spent. ${result.reason}`, "No attempt was used.", until);
}
